import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { codeOf } from '@/server/platform/errors';
import { warn } from '@/server/platform/log';
import type { HttpContext } from '../http-context';
import { authorised, type Context } from '../trpc';

/** A reader that has stalled must not keep the database's old rows for ever. */
const STALLED_MS = 300_000;

export async function sendBackup(c: HttpContext, { app, actor, via }: Context): Promise<Response> {
  const admin = { ...authorised(actor, 'admin'), via };
  const { outgoing } = c.env;
  const { writeBackup } = await import('@/server/services/backup/backup');
  try {
    await writeBackup(app, admin, () =>
      outgoing
        .setTimeout(STALLED_MS, () => outgoing.destroy())
        .writeHead(200, {
          'content-type': 'application/gzip',
          'content-disposition': 'attachment; filename="routinely.backup"',
        }),
    );
  } catch (error) {
    if (!outgoing.headersSent) throw error;
    // The connection is cut, which is how the client learns of it.
    if (codeOf(error) !== 'ERR_STREAM_PREMATURE_CLOSE') warn('cannot finish a backup', error);
  }
  return RESPONSE_ALREADY_SENT;
}

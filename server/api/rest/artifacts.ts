import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { TRPCError } from '@trpc/server';
import { Hono } from 'hono';
import { z } from 'zod';
import { overLimit } from '@/lib/artifacts/pieces';
import { LIMITS } from '@/lib/limits';
import { TooLarge } from '@/server/platform/blobs';
import { UserError } from '@/server/platform/errors';
import { blobsOf, findArtifact, uploadOf } from '@/server/services/runs/artifacts';
import type { Http } from '../http-context';
import { authorised } from '../trpc';
import { procedures } from './procedures';

/** Its body is a file, so the limit on other requests is not its limit. */
export const UPLOADS_PATH = '/api/v1/uploads';

export const uploadQuery = z.object({ name: z.string().min(1).describe("The file's name.") });

/** Under any other type, a page could load the bytes as a script or a style of this site's. */
const HARMLESS_TYPE =
  /^(?:image\/[\w.+-]+|text\/(?:plain|markdown|csv|x-diff)|application\/(?:json|pdf|zip|gzip|x-tar))(?:;|$)/;

/** RFC 6266: the name in UTF-8, and in ASCII for clients that read only that. */
function attachmentNamed(name: string): string {
  const escaped = encodeURIComponent(name.toWellFormed()).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return `attachment; filename="${name.replace(/[^\w .()+-]/gu, '_')}"; filename*=UTF-8''${escaped}`;
}

const uploadTooLarge = (): TRPCError => new TRPCError({ code: 'PAYLOAD_TOO_LARGE', message: overLimit('The file') });

export const restArtifacts = new Hono<Http>()
  .get('/runs/:id/artifacts', async (c) =>
    c.json({ items: await procedures(c).artifacts.list({ run: c.req.param('id') }) }),
  )
  .get('/runs/:id/artifacts/:name{.+}', async (c) => {
    const { app, actor } = c.var.context;
    authorised(actor, 'viewer');
    const { sha256, size, mime_type, file_name } = await findArtifact(app, c.req.param('id'), c.req.param('name'));
    const headers = {
      'content-type': HARMLESS_TYPE.test(mime_type) ? mime_type : 'application/octet-stream',
      'content-length': String(size),
      'content-disposition': attachmentNamed(file_name),
      'content-security-policy': "sandbox; default-src 'none'",
      'cross-origin-resource-policy': 'same-origin',
      etag: `"${sha256}"`,
    };
    if (c.env.incoming.method === 'HEAD') return c.body(null, 200, headers);
    const bytes = Readable.from(blobsOf(app).read(sha256), { highWaterMark: 1 });
    // A failure in mid-stream cuts the connection, which is how the client learns of it.
    await pipeline(bytes, c.env.outgoing.writeHead(200, headers)).catch(() => {});
    return RESPONSE_ALREADY_SENT;
  })
  .post('/uploads', async (c) => {
    const { app, actor } = c.var.context;
    authorised(actor, 'operator');
    const name = uploadQuery.safeParse(c.req.query()).data?.name;
    if (!name || c.req.header('content-type')?.startsWith('multipart/')) {
      const message =
        'Send the file as the whole body, and name it in the address: curl --data-binary @FILE ".../uploads?name=FILE".';
      throw new UserError('invalid', message);
    }
    if (Number(c.req.header('content-length')) > LIMITS.artifactBytes) throw uploadTooLarge();
    const { incoming } = c.env;
    const digest = await blobsOf(app)
      .put(incoming.iterator({ destroyOnReturn: false }))
      .catch((error) => {
        if (error instanceof TooLarge) throw uploadTooLarge();
        throw incoming.errored ? new TRPCError({ code: 'CLIENT_CLOSED_REQUEST' }) : error;
      });
    return c.json(uploadOf(name, digest), 201);
  });

import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { z } from 'zod';
import { EXPORT_FORMATS } from '@/server/services/export-formats';
import type { HttpContext } from '../http-context';

export const exportQuery = z.looseObject({ format: z.enum(['ndjson', 'csv']).default('ndjson') });

/** Sends a file as its pieces come. */
export async function sendExport(
  c: HttpContext,
  name: string,
  format: keyof typeof EXPORT_FORMATS,
  text: AsyncIterable<string>,
): Promise<Response> {
  const response = c.env.outgoing.writeHead(200, {
    'content-type': `${EXPORT_FORMATS[format].type}; charset=utf-8`,
    'content-disposition': `attachment; filename="${name}.${format}"`,
    'content-security-policy': 'sandbox',
  });
  // A failure in mid-stream cuts the connection, which is how the client learns of it.
  await pipeline(Readable.from(text, { highWaterMark: 1 }), response).catch(() => {});
  return RESPONSE_ALREADY_SENT;
}

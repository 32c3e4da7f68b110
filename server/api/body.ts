import type { IncomingMessage } from 'node:http';
import { TRPCError } from '@trpc/server';
import { LIMITS, MEGABYTE } from '@/lib/limits';

export const TOO_LARGE = `The request's body is over the limit of ${LIMITS.requestBytes / MEGABYTE} MB.`;

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Whatever the content type says: `curl -d` sends JSON as a form. An empty body is `{}`. */
export async function readJsonBody(
  request: IncomingMessage,
  parse: (text: string) => unknown = JSON.parse,
): Promise<unknown> {
  const bytes = await readBody(request);
  try {
    return parse(utf8.decode(bytes).trim() || '{}');
  } catch (error) {
    throw new TRPCError({
      code: 'BAD_REQUEST',
      message: `The request's body is not JSON: ${(error as Error).message}`,
    });
  }
}

export function readBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= LIMITS.requestBytes) chunks.push(chunk);
      else reject(new TRPCError({ code: 'PAYLOAD_TOO_LARGE', message: TOO_LARGE }));
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(new TRPCError({ code: 'CLIENT_CLOSED_REQUEST' })));
  });
}

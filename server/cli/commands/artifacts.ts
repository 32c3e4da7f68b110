import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { formatNumber } from '@/lib/words';
import { Meter } from '@/server/platform/blobs';
import { codeOf, UserError } from '@/server/platform/errors';
import { type Client, type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { harmless, printJson, table } from '../terminal';

export async function listArtifacts(run: string, options: CommonOptions): Promise<number> {
  const items = await withClient(options, (client) => client.artifacts.list.query({ run }));
  const rows = items.map(({ name, type, size, sha256, step, url, path }) =>
    [name, type, formatNumber(size), sha256.slice(0, 12), step ?? '', url ?? path ?? ''].map((cell) => harmless(cell)),
  );
  if (options.json) printJson(items);
  else if (rows.length > 0) console.log(table([['NAME', 'TYPE', 'BYTES', 'SHA-256', 'STEP', 'PLACE'], ...rows]));
  else console.log('This run has stored no artifacts.');
  return EXIT.succeeded;
}

export function getArtifact(run: string, name: string, options: CommonOptions & { output?: string }): Promise<number> {
  return withClient(options, async (client) => {
    const bytes = bytesOf(client, run, name);
    if (options.output !== undefined) await save(bytes, options.output, () => fileNameOf(client, run, name));
    else if (process.stdout.isTTY) await show(bytes);
    else await pipeline(bytes, process.stdout, { end: false });
    return EXIT.succeeded;
  });
}

const listed = async (client: Client, run: string, name: string) =>
  (await client.artifacts.list.query({ run })).find((each) => each.name === name);

/** From a server it is only ever a name. */
async function fileNameOf(client: Client, run: string, name: string): Promise<string> {
  return ((await listed(client, run, name))?.file_name ?? name).replace(/[/\\]|^\./g, '_');
}

async function* bytesOf(client: Client, run: string, name: string): AsyncGenerator<Uint8Array> {
  async function* pieces(): AsyncGenerator<Buffer> {
    for (let from = 0; ; ) {
      const piece = Buffer.from((await client.artifacts.read.query({ run, name, from })).base64, 'base64');
      if (piece.length === 0) return;
      from += piece.length;
      yield piece;
    }
  }
  const meter = new Meter();
  yield* meter.watch(pieces());
  if (meter.digest().sha256 !== (await listed(client, run, name))?.sha256) {
    throw new UserError('conflict', `"${name}" was stored anew while it was read. Get it again.`);
  }
}

/** A file that is there is replaced only by a whole one. */
async function save(bytes: AsyncIterable<Uint8Array>, output: string, fileName: () => Promise<string>): Promise<void> {
  const stats = await stat(output).catch(() => undefined);
  if (stats && !stats.isFile() && !stats.isDirectory()) return pipeline(bytes, createWriteStream(output));
  const path = stats?.isDirectory() ? join(output, await fileName()) : output;
  const draft = `${path}.${process.pid}.part`;
  try {
    await pipeline(bytes, createWriteStream(draft));
    await rename(draft, path);
    console.error(`Wrote ${harmless(path)}`);
  } catch (error) {
    await rm(draft, { force: true });
    throw codeOf(error) ? new UserError('invalid', `Cannot write ${path} (${codeOf(error)}).`) : error;
  }
}

async function show(bytes: AsyncIterable<Uint8Array>): Promise<void> {
  const decoder = new TextDecoder();
  for await (const piece of bytes) {
    if (piece.includes(0)) throw new UserError('invalid', 'This artifact is not text. Save it with --output FILE.');
    process.stdout.write(harmless(decoder.decode(piece, { stream: true })));
  }
}

import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { BACKUP_START } from '@/server/platform/backup-file';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';
import { isProjectFile } from './project-files';

// Gzipped lines of JSON, as docs/backup.md describes them. A row is an object, and every other line a [kind, value] pair.

export const FORMAT_VERSION = 1;
const [NEWLINE, OPEN_BRACE] = [10, 123];
const PIECE_BYTES = 1024 * 1024;

const header = z.object({
  version: z.literal(FORMAT_VERSION),
  routinely: z.string(),
  created_at: z.iso.datetime(),
  migrations: z.array(z.string()).min(1),
  key_fingerprint: z.string(),
  left_out: z.array(z.string()),
});
const file = z.object({ path: z.string().refine(isProjectFile), executable: z.boolean(), base64: z.base64() });
const totals = z.object({ files: z.int(), rows: z.record(z.string(), z.int()) });

const mark = z.union([
  z.tuple([z.literal('routinely-backup'), header]),
  z.tuple([z.literal('file'), file]),
  z.tuple([z.literal('table'), z.string()]),
  z.tuple([z.literal('sequence'), z.object({ name: z.string(), value: z.string().regex(/^-?\d+$/) })]),
  z.tuple([z.literal('end'), totals]),
]);

type Mark = z.infer<typeof mark>;
export type Summary = z.infer<typeof header> & z.infer<typeof totals>;
/** Rows stay as they were written, since JavaScript would round their large numbers. */
type Part = Mark | ['rows', Buffer[]];

export const lineOf = (...line: Mark): string => `${JSON.stringify(line)}\n`;

/** Gives each part to `take`, and returns only if the file is whole. */
export async function readBackup(path: string, take?: (part: Part) => Promise<void>, name = path): Promise<Summary> {
  let head: z.infer<typeof header> | undefined;
  let stated: z.infer<typeof totals> | undefined;
  let table: string | undefined;
  const counted: z.infer<typeof totals> = { files: 0, rows: {} };
  for await (const part of partsOf(path, name)) {
    if (stated) throw damaged(name, 'it goes on after its end');
    if (part[0] === 'routinely-backup') head = part[1];
    if (part[0] === 'file') counted.files++;
    if (part[0] === 'table') table = part[1];
    if (part[0] === 'end') stated = part[1];
    if (part[0] === 'rows') {
      if (table === undefined) throw damaged(name, 'it has rows of no table');
      counted.rows[table] = (counted.rows[table] ?? 0) + part[1].length;
    }
    await take?.(part);
  }
  if (!head || !stated) throw damaged(name, 'its end is missing');
  const { files, rows } = stated;
  const isComplete = Object.keys({ ...rows, ...counted.rows }).every((key) => rows[key] === (counted.rows[key] ?? 0));
  if (!isComplete || files !== counted.files) throw damaged(name, 'it does not hold what its last line counts');
  return { ...head, ...stated };
}

async function* partsOf(path: string, name: string): AsyncGenerator<Part> {
  let rows: Buffer[] = [];
  let [bytes, isFirst] = [0, true];
  for await (const lines of linesOf(path, name)) {
    for (const line of lines) {
      const isRow = line[0] === OPEN_BRACE;
      if (rows.length > 0 && (!isRow || bytes + line.length > PIECE_BYTES)) {
        yield ['rows', rows];
        [rows, bytes] = [[], 0];
      }
      if (isRow) {
        rows.push(line);
        bytes += line.length;
      } else yield markOf(line, name, isFirst);
      isFirst = false;
    }
  }
  if (rows.length > 0) yield ['rows', rows];
}

function markOf(line: Buffer, name: string, isFirst: boolean): Mark {
  let value: [unknown, { version?: number; routinely?: string }?];
  try {
    value = JSON.parse(line.toString());
  } catch {
    throw damaged(name, 'a line is not JSON');
  }
  if (isFirst && Number(value[1]?.version) > FORMAT_VERSION) throw tooNew(name, String(value[1]?.routinely));
  const { data } = mark.safeParse(value);
  if (!data || isFirst !== (data[0] === 'routinely-backup')) throw damaged(name, 'a line is not of this format');
  return data;
}

/** Gzip's checksum and length cover every byte, and are checked at the end. */
async function* linesOf(path: string, name: string): AsyncGenerator<Buffer[]> {
  let begun: Buffer[] = [];
  let start = Buffer.alloc(0);
  try {
    // A failure of either stream comes out of the loop.
    const chunks = pipeline(createReadStream(path), createGunzip({ chunkSize: 256 * 1024 }), () => {});
    for await (const chunk of chunks as AsyncIterable<Buffer>) {
      start = Buffer.concat([start, chunk.subarray(0, BACKUP_START.length - start.length)]);
      if (!start.equals(BACKUP_START.subarray(0, start.length))) throw noBackup(name);
      const lines: Buffer[] = [];
      let from = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
        const rest = chunk.subarray(from, end);
        lines.push(begun.length > 0 ? Buffer.concat([...begun, rest]) : rest);
        [begun, from] = [[], end + 1];
      }
      if (from < chunk.length) begun.push(chunk.subarray(from));
      yield lines;
    }
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (!codeOf(error)?.startsWith('Z_')) throw new UserError('invalid', `Cannot read ${name} (${codeOf(error)}).`);
    throw messageOf(error) === 'incorrect header check' ? noBackup(name) : damaged(name, messageOf(error));
  }
  if (begun.length > 0) throw damaged(name, 'its last line is not finished');
}

function noBackup(name: string): UserError {
  return new UserError('invalid', `${name} is not a file that "routinely backup" wrote.`);
}

function damaged(name: string, how: string): UserError {
  return new UserError('invalid', `${name} is cut short or damaged: ${how}. Nothing was changed.`);
}

export function tooNew(name: string, version: string): UserError {
  return new UserError(
    'invalid',
    `${name} was made by a newer Routinely (${version}). Upgrade Routinely to restore it. Nothing was changed.`,
  );
}

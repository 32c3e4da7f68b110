import { stripVTControlCharacters } from 'node:util';
import { isWithin } from '@/lib/run/elements';
import type { LogLine } from '@/lib/run/log';
import { type LogChunkRow, MAX_CHUNK_LINES, unpackLines } from '@/server/engine/store/log-chunks';
import type { App } from '../app';
import { foundRun } from './records';

export const MAX_WINDOW_LINES = 1_000;
/** Bounds one answer, and the time for which one query holds the embedded database. */
const MAX_ANSWER_CHARACTERS = 4 * 1024 * 1024;
const MAX_MATCHES = 1_000;
const SEARCH_MS = 250;

/** A run's log or, with `step`, that step's. Positions count within it. */
export interface LogName {
  id: string;
  step?: string;
}

const COUNT_RUN_LINES = 'SELECT "lineCount" AS lines FROM "Run" WHERE id = $1';
const COUNT_STEP_LINES = `
  SELECT "stepEndLine" AS lines FROM "LogChunk" WHERE "runId" = $1 AND step = $2 ORDER BY "stepEndLine" DESC LIMIT 1`;

export async function countLines({ database }: App, { id, step }: LogName): Promise<number> {
  // Every viewer asks for each new line, so these are prepared.
  if (step === undefined) {
    const [run] = await database.query<{ lines: number }>(COUNT_RUN_LINES, [id], 'count run lines');
    return foundRun(id, run).lines;
  }
  const [last] = await database.query<{ lines: number }>(COUNT_STEP_LINES, [id, step], 'count step lines');
  return last?.lines ?? 0;
}

export async function isLogPruned({ database }: App, id: string): Promise<boolean> {
  return (await database.query('SELECT 1 FROM "Run" WHERE id = $1 AND "isLogPruned"', [id])).length > 0;
}

export async function readLog(
  app: App,
  { from, limit, ...log }: LogName & { from: number; limit: number },
): Promise<LogLine[]> {
  const lines: LogLine[] = [];
  if (limit === 0) return lines;
  for await (const chunk of scan(app, log, from, from + limit + MAX_CHUNK_LINES)) {
    lines.push(...chunk.slice(0, limit - lines.length));
    if (lines.length === limit) break;
  }
  return lines;
}

/** Looks for a while from position `after`. `cursor` is where to go on. */
export async function searchLog(
  app: App,
  { text, after, ...log }: LogName & { text: string; after: number },
): Promise<{ lines: LogLine[]; cursor: number; more: boolean }> {
  const wanted = text.toLowerCase();
  const deadline = performance.now() + SEARCH_MS;
  const lines: LogLine[] = [];
  let cursor = after;
  for await (const chunk of scan(app, log, after)) {
    lines.push(...chunk.filter((line) => plain(line.text).toLowerCase().includes(wanted)));
    cursor += chunk.length;
    if (lines.length >= MAX_MATCHES || performance.now() > deadline) return { lines, cursor, more: true };
  }
  return { lines, cursor, more: false };
}

/** The whole log as text, in pieces. Each line starts with its time and step. The log of a parent is that of its elements. */
export async function* logText(app: App, log: LogName, isParent = false): AsyncGenerator<string> {
  for await (const lines of scan(app, isParent ? { id: log.id } : log, 0)) {
    const chunk = isParent ? lines.filter(({ step }) => isWithin(step, log.step ?? step)) : lines;
    // Lines come in bursts with one time, and formatting it is most of the work.
    const times = new Map([...new Set(chunk.map(({ at }) => at))].map((at) => [at, new Date(at).toISOString()]));
    yield chunk.map(({ at, step, text }) => `${times.get(at)} ${step} | ${plain(text)}\n`).join('');
  }
}

function plain(text: string): string {
  return text.includes('\x1b') ? stripVTControlCharacters(text) : text;
}

/** The lines from position `from`, a chunk at a time, as far as the chunks that end by position `until`. */
async function* scan(
  { database }: App,
  { id, step }: LogName,
  from: number,
  until = 2 ** 31 - 1,
): AsyncGenerator<LogLine[]> {
  const end = step === undefined ? 'endLine' : 'stepEndLine';
  const query = `
    SELECT "endLine", "stepEndLine", step, body FROM (
      SELECT *, sum(octet_length(body)) OVER (ORDER BY "${end}") - octet_length(body) AS before FROM "LogChunk"
      WHERE "runId" = $1 AND "${end}" > $2 AND "${end}" <= $3 ${step === undefined ? '' : 'AND step = $4'}
      ORDER BY "${end}" LIMIT 1000
    ) AS chunk WHERE before < ${MAX_ANSWER_CHARACTERS} ORDER BY "${end}"`;
  for (let position = from; ; ) {
    const values = [id, position, Math.min(until, 2 ** 31 - 1), ...(step === undefined ? [] : [step])];
    const chunks = await database.query<LogChunkRow>(query, values, `log by ${end}`);
    if (chunks.length === 0) return;
    for (const chunk of chunks) {
      yield unpackLines(chunk).slice(position - chunk[end]);
      position = chunk[end];
    }
  }
}

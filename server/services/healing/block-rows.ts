import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { deflate, inflate } from 'node:zlib';
import {
  type Block,
  blockOf,
  HEAL_COLUMNS,
  type HealKind,
  type HealRow,
  RUN_COLUMNS,
  type RunRow,
} from '@/lib/analytics/block';
import { QUARTER_MS } from '@/lib/analytics/calendar';
import type { Sql } from '@/server/platform/database/database';

/** These two bound every query, however many runs a day has. */
export const RUNS_IN_BLOCK = 4_000;
const HEALS_IN_QUERY = 2_000;

const MAX_SHARED_KINDS = 20_000;
const COLUMNS = [...RUN_COLUMNS, ...HEAL_COLUMNS];

function quarterSql(column: string): string {
  return `floor(date_part('epoch', ${column}) / ${QUARTER_MS / 1000})`;
}

/** A child's cost is in its parent's. */
const OWN_COST_SQL = 'CASE WHEN "parentId" IS NULL THEN "costUsd" ELSE 0 END';

/** An element counts under its step. */
export const HEAL_KIND_SQL = `routine, split_part(step, '[', 1), "errorType", action, result, CASE "errorType" WHEN 'unknown' THEN signature END`;

/** Rows as arrays, in one value: the embedded database's client takes longer over a row than its server does. */
export async function queryArrays<Row>(sql: Sql, columns: string, from: string, values: unknown[]): Promise<Row[]> {
  // That client never leaves the microtask queue, so without this a series of queries would hold up every request.
  await nextTurn();
  const [answer] = await sql.query<{ rows: string }>(
    `SELECT array_to_json(ARRAY(SELECT json_build_array(${columns}) FROM ${from}))::text AS rows`,
    values,
  );
  return JSON.parse(answer?.rows ?? '[]');
}

/** The runs after `afterId`, up to `lastId` or as many as a block holds. */
export async function readBlock(sql: Sql, afterId: string, lastId?: string): Promise<{ block: Block; ids: string[] }> {
  const runs = await queryArrays<RunRow>(
    sql,
    `id, ${quarterSql('"createdAt"')}, ${OWN_COST_SQL}, routine, status`,
    `"Run" WHERE id > $1 AND ($2::text IS NULL OR id <= $2) ORDER BY id LIMIT $3`,
    [afterId, lastId ?? null, lastId === undefined ? RUNS_IN_BLOCK : null],
  );
  const ids = runs.map(([id]) => id);
  const heals: HealRow[] = [];
  let last: [step: string, ...HealRow] | undefined;
  for (let isMore = ids.length > 0; isMore; ) {
    const page = await queryArrays<[step: string, ...HealRow]>(
      sql,
      `step, "runId", attempt, ${quarterSql('at')}, "spentMs", "costUsd", ${HEAL_KIND_SQL}`,
      `"Heal" WHERE ("runId", step, attempt) > ($1, $2, $3) AND "runId" <= $4 ORDER BY "runId", step, attempt LIMIT $5`,
      [last?.[1] ?? ids[0], last?.[0] ?? '', last?.[2] ?? 0, ids.at(-1), HEALS_IN_QUERY],
    );
    last = page.at(-1);
    for (const [, ...row] of page) heals.push(row);
    isMore = page.length === HEALS_IN_QUERY;
  }
  return { block: blockOf(runs, heals), ids };
}

/** The number of runs and of heals, each column in turn, and the kinds as lines of JSON; deflated. */
export function packBlock(block: Block): Promise<Buffer> {
  const numbers = [Uint32Array.of(block.runKind.length, block.healKind.length), ...COLUMNS.map((name) => block[name])];
  const parts = numbers.map(({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength));
  const lines = [block.runKinds, ...block.healKinds].map((kind) => JSON.stringify(kind));
  return promisify(deflate)(Buffer.concat([...parts, Buffer.from(lines.join('\n'))]));
}

export async function unpackBlock(body: Uint8Array): Promise<Block> {
  const bytes = await promisify(inflate)(body, { chunkSize: 512 * 1024 });
  const [runs, heals] = [bytes.readUInt32LE(0), bytes.readUInt32LE(4)];
  const end = Uint32Array.BYTES_PER_ELEMENT * (2 + runs * RUN_COLUMNS.length + heals * HEAL_COLUMNS.length);
  const { buffer } = new Uint8Array(bytes.subarray(0, end));
  let offset = 2 * Uint32Array.BYTES_PER_ELEMENT;
  const columns = COLUMNS.map((name, index) => {
    const column = new Uint32Array(buffer, offset, index < RUN_COLUMNS.length ? runs : heals);
    offset += column.byteLength;
    return [name, column];
  });
  const [runKinds = '', ...lines] = bytes.toString('utf8', end).split('\n');
  return { ...Object.fromEntries(columns), runKinds: JSON.parse(runKinds), healKinds: lines.map(sharedKind) };
}

/** Most blocks have the same kinds. As one object, each is parsed, kept and summed up once. */
const sharedKinds = new Map<string, HealKind>();

function sharedKind(line: string): HealKind {
  const known = sharedKinds.get(line);
  if (known) return known;
  if (sharedKinds.size >= MAX_SHARED_KINDS) sharedKinds.clear();
  const kind: HealKind = JSON.parse(line);
  // Not the line itself, which would keep the whole text that it was cut from.
  sharedKinds.set(JSON.stringify(kind), kind);
  return kind;
}

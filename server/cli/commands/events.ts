import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { formatDuration } from '@/lib/duration';
import { type Json, parseJson } from '@/lib/json';
import type { Outcome } from '@/lib/triggers/delivery';
import { clip } from '@/lib/words';
import { messageOf, UserError } from '@/server/platform/errors';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { harmless, printJson, table } from '../terminal';

const MAX_CELL_LENGTH = 80;

const ago = (time: string): string => `${formatDuration(Math.max(1000, Date.now() - Date.parse(time)))} ago`;

function cell(value: string | null): string {
  const line = harmless(value ?? '').replace(/\s+/g, ' ');
  return clip(line, MAX_CELL_LENGTH);
}

interface Page<Item> {
  items: Item[];
  next_cursor: unknown;
}

function print<Item>(
  page: Page<Item>,
  { json }: CommonOptions,
  head: string[],
  rowOf: (item: Item) => string[],
): number {
  const { items, next_cursor } = page;
  if (json) printJson(items);
  else console.log(items.length > 0 ? table([head, ...items.map(rowOf)]) : 'There are none.');
  if (next_cursor)
    console.error(`These are the newest ${items.length}. Raise --limit, or narrow the list, to see more.`);
  return EXIT.succeeded;
}

export async function listEvents(
  options: CommonOptions & { name?: string; run?: string; limit: number },
): Promise<number> {
  const { name, run, limit } = options;
  const page = await withClient(options, (client) => client.events.list.query({ name, run, limit }));
  return print(page, options, ['EVENT', 'NAME', 'FROM', 'STAGE', 'STORED', 'PAYLOAD'], (event) => {
    const payload = event.payload === null ? null : JSON.stringify(event.payload);
    return [
      event.event_id,
      event.name,
      event.agent_role ?? event.actor,
      event.stage,
      ago(event.timestamp),
      payload,
    ].map(cell);
  });
}

export async function listDeliveries(
  options: CommonOptions & { routine?: string; outcome?: Outcome; limit: number },
): Promise<number> {
  const { routine, outcome, limit } = options;
  const page = await withClient(options, (client) => client.events.deliveries.query({ routine, outcome, limit }));
  return print(page, options, ['ROUTINE', 'CAUSE', 'RECEIVED', 'OUTCOME', 'RUN OR REASON'], (delivery) => [
    ...[delivery.routine, `${delivery.type} ${delivery.subject ?? ''}`, ago(delivery.timestamp)].map(cell),
    delivery.count > 1 ? `${delivery.outcome} ×${delivery.count}` : delivery.outcome,
    harmless(delivery.run ?? delivery.reason ?? '').replaceAll('\n', ' '),
  ]);
}

interface EmitOptions extends CommonOptions {
  payload?: string;
  payloadFile?: string;
  agentRole?: string;
  stage?: string;
  idempotencyKey?: string;
}

export async function emitEvent(name: string, options: EmitOptions): Promise<number> {
  const { agentRole, stage, idempotencyKey } = options;
  const request = { name, payload: await payloadOf(options), agent_role: agentRole, stage, idempotencyKey };
  const event = await withClient(options, (client) => client.events.emit.mutate(request));
  if (options.json) printJson(event);
  else console.log(event.event_id);
  return EXIT.succeeded;
}

async function payloadOf({ payload = 'null', payloadFile: file }: EmitOptions): Promise<Json> {
  try {
    const json = file === undefined ? payload : await (file === '-' ? text(process.stdin) : readFile(file, 'utf8'));
    return parseJson(json.trim());
  } catch (error) {
    throw new UserError(
      'invalid',
      `Cannot read ${file ?? '--payload'} as JSON, such as {"id": 7}: ${messageOf(error)}`,
    );
  }
}

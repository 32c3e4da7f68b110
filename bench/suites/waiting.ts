import { setTimeout as sleep } from 'node:timers/promises';
import { BUDGETS } from '../budgets';
import type { Suite } from '../measure';
import { askPostgres, type BenchServer, inProject, POSTGRES_URL } from '../project';

const WAITING = 10_000;
const WARM_UP = 600;
const AT_ONCE = 100;
/** Postgres may keep an idle connection's counts to itself for ten seconds. */
const SETTLE_MS = 11_000;
const WATCH_MS = 10_000;

const WAITS = {
  event: '{ step: paid, agent: wait, inputs: { event: paid, where: event.payload.id == inputs.id, expires: 3d } }',
  timer: '{ step: later, agent: wait, inputs: { for: 3d } }',
  person: '{ step: ship, agent: approval, inputs: { title: "Ship {{ inputs.id }}?" } }',
};
const KINDS = Object.keys(WAITS);

const COUNTS = `SELECT sum(xact_commit + xact_rollback)::float8 AS queries, sum(tup_returned)::float8 AS rows
  FROM pg_stat_database WHERE datname LIKE 'bench%'`;

/** What an idle server costs before and after runs were parked, a third each for an event, a time and a person. */
export const waiting: Suite = (report) =>
  inProject(async ({ define, serving }) => {
    for (const [kind, step] of Object.entries(WAITS))
      define(kind, `inputs: { id: { type: integer } }\nworkflow: [${step}]`);
    await serving(async (server) => {
      // So that the code which parks a run is loaded and compiled in both samples.
      for (const id of await park(server, WARM_UP)) await server.trpc.runs.cancel.mutate({ id });
      const before = await idleCost(server);
      await park(server, WAITING);
      const after = await idleCost(server);

      const via = 'tRPC';
      for (const [name, unit, budget] of [
        ['heap', 'MB', BUDGETS.waitingMemory],
        ['memory', 'MB'],
        ['CPU', 'ms/s'],
        ['queries', 'a second', BUDGETS.waitingQueries],
        ['rows', 'a second'],
      ] as const) {
        const [none, all] = [before[name], after[name]];
        if (none === undefined || all === undefined) continue;
        report({ what: `${name}, with none waiting`, via, value: none, unit });
        report({ what: `${name}, more with ${WAITING} waiting`, via, value: all - none, unit, budget });
      }
    });
  });

async function park({ trpc }: BenchServer, count: number): Promise<string[]> {
  const ids: string[] = [];
  let next = 0;
  async function parkInTurn(): Promise<void> {
    while (next < count) {
      const routine = KINDS[next % KINDS.length] ?? '';
      const { id, status } = await trpc.runs.execute.mutate({ routine, inputs: { id: next++ }, wait: true });
      if (status !== 'waiting') throw new Error(`A run of ${routine} is ${status}, and should wait.`);
      ids.push(id);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, parkInTurn));
  return ids;
}

type Cost = Record<'heap' | 'memory' | 'CPU' | 'queries' | 'rows', number | undefined>;

/** Only a Postgres server counts queries. */
async function idleCost(server: BenchServer): Promise<Cost> {
  const count = async (): Promise<Partial<Cost>> => ({
    CPU: await server.cpuMs(),
    ...(POSTGRES_URL && (await askPostgres<Partial<Cost>>(COUNTS))[0]),
  });
  await sleep(SETTLE_MS);
  const first = await count();
  await sleep(WATCH_MS);
  const last = await count();
  function rateOf(name: keyof Cost): number | undefined {
    const [from, to] = [first[name], last[name]];
    return from === undefined || to === undefined ? undefined : ((to - from) * 1000) / WATCH_MS;
  }
  const heap = await server.heapMb();
  return { heap, memory: server.memoryMb(), CPU: rateOf('CPU'), queries: rateOf('queries'), rows: rateOf('rows') };
}

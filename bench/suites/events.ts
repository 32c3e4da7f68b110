import { setTimeout as sleep } from 'node:timers/promises';
import { medianMs, medianOf, type Suite, timeMs } from '../measure';
import { inProject } from '../project';
import { dataFlow } from '../routines';

const WAITING = 10_000;
const AT_ONCE = 500;

const ORDER = `
inputs: { id: { type: integer } }
workflow:
  - { step: paid, agent: wait, inputs: { event: paid, where: event.payload.id == inputs.id, expires: 3d } }`;

export const events: Suite = (report) =>
  inProject(async ({ define, serving }) => {
    define('order', ORDER);
    define('plain', dataFlow(1));
    await serving(async ({ trpc, run }) => {
      const ids: string[] = [];
      const pay = (id: number) => trpc.events.emit.mutate({ name: 'paid', payload: { id } });

      async function inWaves(from: number, work: (id: number) => Promise<unknown>): Promise<void> {
        for (let first = from; first < WAITING; first += AT_ONCE) {
          const length = Math.min(AT_ONCE, WAITING - first);
          await Promise.all(Array.from({ length }, (_, index) => work(first + index)));
        }
      }

      async function untilNone(status: 'running' | 'waiting'): Promise<void> {
        while ((await trpc.runs.list.query({ status, limit: 1 })).items.length > 0) await sleep(50);
      }

      const plainMs = () => medianMs(() => run('plain'), 30);
      report({ what: 'run, 1 step, with none waiting', via: 'REST', value: await plainMs(), unit: 'ms' });
      const parkMs = await timeMs(() =>
        inWaves(0, async (id) => {
          ids[id] = (await trpc.runs.execute.mutate({ routine: 'order', inputs: { id }, wait: true })).id;
        }),
      );
      report({ what: 'start and park 10,000 runs', via: 'tRPC', value: parkMs / 1000, unit: 's' });
      report({ what: 'run, 1 step, with 10,000 waiting', via: 'REST', value: await plainMs(), unit: 'ms' });

      let next = 0;
      const wakeOne = () =>
        timeMs(async () => {
          const id = next++;
          await pay(id);
          while ((await trpc.runs.report.query({ id: ids[id] ?? '' })).status !== 'succeeded') await sleep(1);
        });
      report({
        what: 'from an event to the end of its run, of 10,000',
        via: 'tRPC',
        value: await medianOf(wakeOne, 20),
        unit: 'ms',
      });
      const wakeMs = await timeMs(async () => {
        await inWaves(next, pay);
        for (const status of ['waiting', 'running'] as const) await untilNone(status);
      });
      report({ what: 'end them all, each by its own event', via: 'tRPC', value: wakeMs / 1000, unit: 's' });
    });
  });

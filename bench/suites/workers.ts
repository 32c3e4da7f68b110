import { type Suite, timeMs } from '../measure';
import { askPostgres, inProject, POSTGRES_URL } from '../project';

const STEPS = Array.from({ length: 10 }, (_, n) => `{ step: s${n}, agent: set, inputs: { n: ${n} } }`);
const LOADS = [
  { routine: 'pure', what: 'ten pure steps', count: 1_000 },
  { routine: 'sleepy', what: 'a command of 0.5 s', count: 160 },
];
const CONCURRENCY = 20;
const CALLERS = 100;
const CONNECTIONS = `SELECT count(*)::int FROM pg_stat_activity WHERE starts_with(application_name, 'routinely')`;

const countConnections = async () => (await askPostgres<{ count: number }>(CONNECTIONS))[0]?.count ?? 0;

export const workers: Suite = async (report) => {
  if (!POSTGRES_URL) return;
  await inProject(({ define, serving, working }) => {
    define('pure', `workflow: [${STEPS.join(', ')}]`);
    define('sleepy', 'workflow: [{ step: a, agent: shell, inputs: { command: sleep 0.5 } }]');
    return serving(
      async ({ run }) => {
        async function runMany(routine: string, count: number): Promise<void> {
          let left = count;
          const call = async () => {
            while (left-- > 0) await run(routine);
          };
          await Promise.all(Array.from({ length: CALLERS }, call));
        }
        for (const size of [1, 2, 4]) {
          const team = `${size} × ${CONCURRENCY} places`;
          let [withWorkers, memoryMb] = [0, 0];
          await working(size, ['--concurrency', String(CONCURRENCY)], async (meanMemoryMb) => {
            await runMany('pure', CALLERS * size);
            for (const { routine, what, count } of LOADS) {
              const value = (count * 1000) / (await timeMs(() => runMany(routine, count)));
              report({ what: `${team}: runs of ${what}`, via: 'REST', value, unit: 'runs/s' });
            }
            [withWorkers, memoryMb] = [await countConnections(), meanMemoryMb()];
          });
          const connections = (withWorkers - (await countConnections())) / size;
          report({ what: `${team}: a worker's memory afterwards`, via: 'command', value: memoryMb, unit: 'MB' });
          report({ what: `${team}: a worker's connections`, via: 'command', value: connections, unit: 'connections' });
        }
      },
      ['--no-worker'],
    );
  });
};

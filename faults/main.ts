// npm run faults -- [--long] [--seed NUMBER]

import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '@/server/platform/errors';
import { embedded } from './embedded';
import { onPostgres } from './on-postgres';
import { planOf } from './plan';
import { createProject } from './project';
import { reportOf } from './report';
import { judge, LATE_TAKEOVERS } from './verdict';

function stop(code: number, message: string): never {
  console.log(message);
  process.exit(code);
}

// Whatever started a process ends it on "exit", which a signal's default action would skip.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
process.on('uncaughtException', (error) => stop(1, `The fault run broke off: ${messageOf(error)}`));

const { values } = parseArgs({ options: { long: { type: 'boolean' }, seed: { type: 'string', default: '1' } } });
const { ROUTINELY_TEST_DATABASE_URL: url, ROUTINELY_TEST_PG_CTL: control } = process.env;
if (!/^\d{1,15}$/.test(values.seed)) stop(2, '--seed takes a whole number.');
if (!url || !control) stop(2, 'Start this with "npm run faults", which gives it a Postgres of its own.');
const plan = planOf(Number(values.seed), values.long ?? false);

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'routinely-faults-')));
process.on('exit', (code) => {
  if (code === 1) console.log(`The logs and the record are in ${folder}.`);
  else rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

console.log(`The ${values.long ? 'long' : 'short'} fault run, with seed ${plan.seed}.`);
const [first, second] = await Promise.all([
  onPostgres(await createProject(join(folder, 'postgres')), { url, control }, plan),
  embedded(await createProject(join(folder, 'embedded')), plan),
]);
writeFileSync(join(folder, 'evidence.json'), JSON.stringify({ postgres: first, embedded: second }));
const verdicts = { Postgres: judge(first), embedded: judge(second) };
console.log(`\n${reportOf(verdicts)}`);

const isBroken = Object.values(verdicts)
  .flatMap(({ breaches }) => Object.entries(breaches))
  .some(([check, cases]) => cases.length > 0 && (plan.judgesTimings || check !== LATE_TAKEOVERS));
const kept = plan.judgesTimings ? 'Every promise was kept' : 'Every promise was kept, timings aside';
stop(isBroken ? 1 : 0, `\n${isBroken ? 'A promise was broken' : kept} (${Math.round(process.uptime())} s).`);

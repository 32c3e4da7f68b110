// npm run bench -- [--json] [SUITE...]

import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { formatNumber } from '@/lib/words';
import { type Figure, type Suite, verdictOn } from './measure';
import { POSTGRES_URL } from './project';
import { artifacts } from './suites/artifacts';
import { backup } from './suites/backup';
import { budgets } from './suites/budgets';
import { children } from './suites/children';
import { classify } from './suites/classify';
import { commands } from './suites/commands';
import { designer } from './suites/designer';
import { events } from './suites/events';
import { fanOut } from './suites/fan-out';
import { features } from './suites/features';
import { healing } from './suites/healing';
import { history } from './suites/history';
import { live } from './suites/live';
import { logs } from './suites/logs';
import { models } from './suites/models';
import { pages } from './suites/pages';
import { retention } from './suites/retention';
import { runPage } from './suites/run-page';
import { runs } from './suites/runs';
import { sandbox } from './suites/sandbox';
import { slots } from './suites/slots';
import { tests } from './suites/tests';
import { tools } from './suites/tools';
import { waiting } from './suites/waiting';
import { workers } from './suites/workers';

const SUITES: Record<string, Suite> = {
  budgets,
  commands,
  features,
  runs,
  sandbox,
  slots,
  retention,
  'fan-out': fanOut,
  events,
  waiting,
  workers,
  children,
  logs,
  artifacts,
  backup,
  classify,
  healing,
  history,
  pages,
  live,
  designer,
  'run-page': runPage,
  models,
  tools,
  tests,
};

const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) {
  console.error(`There is no suite "${unknown}". The suites are ${Object.keys(SUITES).join(', ')}.`);
  process.exit(2);
}

const setting = {
  database: POSTGRES_URL ? 'postgres' : 'embedded',
  node: process.version,
  cpu: `${availableParallelism()} × ${cpus()[0]?.model}`,
};
const say = values.json ? console.error : console.log;
say(Object.values(setting).join(', '));

const figures: (Figure & { suite: string })[] = [];
for (const [suite, measure] of Object.entries(SUITES)) {
  // The other suites measure all that `budgets` does.
  if (positionals.length > 0 ? !positionals.includes(suite) : suite === 'budgets') continue;
  say(`\n${suite}`);
  const start = performance.now();
  await measure((figure) => {
    const value = Number(figure.value.toPrecision(3));
    figures.push({ suite, ...figure, value });
    say(
      `  ${figure.what.padEnd(56)} ${figure.via.padEnd(8)} ${formatNumber(value).padStart(10)} ${figure.unit}${verdictOn(figure)}`,
    );
  });
  say(`  (took ${Math.round((performance.now() - start) / 1000)} s)`);
}
if (values.json) console.log(JSON.stringify({ ...setting, figures }, null, 2));

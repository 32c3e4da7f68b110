import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { filters as liquidFilters } from 'liquidjs';
import { describe, expect, test } from 'vitest';
import { ARTIFACT_KEYS } from '@/lib/artifacts/artifact';
import { FINDING_CODES } from '@/lib/finding';
import { ACTIONS } from '@/lib/heal/actions';
import { CONDITION_KEYS, FIX_KEYS, RULE_KEYS } from '@/lib/heal/rules/keys';
import { HOOK_EVENTS } from '@/lib/hooks/hook';
import { EVENTS } from '@/lib/notifications/channel';
import { PROVIDER_KEYS } from '@/lib/providers/keys';
import { PRESETS } from '@/lib/providers/presets';
import { REVIEW_KINDS } from '@/lib/review/review';
import { ROLES } from '@/lib/roles';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import { CONCURRENCY_KEYS } from '@/lib/routine/isolation';
import { AGENT_KEYS, CONSTRAINT_KEYS, HEAL_KEYS, ROUTINE_KEYS, SETTINGS_KEYS, STEP_KEYS } from '@/lib/routine/keys';
import { LIBRARY_AGENTS } from '@/lib/routine/library/agents';
import { BUILT_IN_TOOLS } from '@/lib/routine/tool-list';
import { EXPECT_KEYS, STAND_IN_KEYS, TEST_KEYS } from '@/lib/routine-tests/keys';
import { SCHEDULE_KEYS } from '@/lib/schedule/schedule';
import { FILTERS } from '@/lib/template/filters';
import { OUTCOMES } from '@/lib/triggers/delivery';
import { TRIGGER_KEYS } from '@/lib/triggers/trigger';
import { builtInTools } from '@/server/agents/model/tools';
import { publicRoutes } from '@/server/api/listeners';
import { ERRORS } from '@/server/api/openapi/operation';
import { PACKAGE_DIR } from '@/server/platform/package';
import { libraryRoutines } from '@/server/project/library-routines';
import { PAGES, read, tablesUnder } from './testing/pages';
import { leafCommands } from './testing/shell';

const sorted = (names) => [...new Set(Array.isArray(names) ? names : Object.keys(names ?? {}))].sort();
const fieldsOf = (schema) => sorted(schema?.properties);
/** A cell may show a key with a value, as `parse: json`, or an option with its argument. */
const namesIn = (cells) => sorted(cells.flat().map((span) => span.split(/[: ]/)[0]));
const firstColumn = (rows) => namesIn(rows.map(([cell]) => cell));
const inputsOf = (agent) => BUILT_IN_AGENTS[agent].inputSchema.properties;

test.each([
  ['language', 'A routine', 0, ROUTINE_KEYS],
  ['language', 'Constraints', 0, CONSTRAINT_KEYS],
  ['language', 'A step', 0, STEP_KEYS],
  ['language', 'Settings', 0, SETTINGS_KEYS],
  ['language', 'Tags and filters', 0, [...FILTERS.keys()].filter((name) => !(name in liquidFilters))],
  ['shapes', 'Runs at the same time: `concurrency`', 0, CONCURRENCY_KEYS],
  ['artifacts', 'Artifacts', 0, ARTIFACT_KEYS],
  ['triggers', 'Schedules', 0, SCHEDULE_KEYS],
  ['triggers', 'Triggers', 0, TRIGGER_KEYS],
  ['triggers', 'Deliveries', 0, OUTCOMES],
  ['triggers', 'Waiting', 0, inputsOf('wait')],
  ['checker', 'Codes', 0, FINDING_CODES],
  ['testing', "A test's keys", 0, TEST_KEYS],
  ['testing', 'Stand-ins', 2, STAND_IN_KEYS],
  ['testing', 'Expectations', 0, EXPECT_KEYS],
  ['agents', 'Declaring an agent', 0, AGENT_KEYS],
  ['agents', '`shell`', 0, inputsOf('shell')],
  ['agents', '`http`', 0, inputsOf('http')],
  ['agents', 'Bundled agents', 0, LIBRARY_AGENTS.map(({ name }) => name)],
  ['models', 'Profiles', 0, PROVIDER_KEYS],
  ['models', 'Profiles', 1, PRESETS],
  ['tools', 'Tools', 0, [...BUILT_IN_TOOLS, 'Agent']],
  ['hooks', 'Events', 0, HOOK_EVENTS],
  ['subagents', 'Teams', 0, inputsOf('team')],
  ['healing', 'Policy', 0, HEAL_KEYS],
  ['healing', 'Actions', 0, ACTIONS],
  ['healing', 'A fix', 0, FIX_KEYS],
  ['classifiers', 'Write a rule', 0, RULE_KEYS],
  ['classifiers', 'Conditions', 0, CONDITION_KEYS],
  ['reviews', 'Reviews', 0, [...REVIEW_KINDS, 'outcome.unknown']],
  ['reviews', 'Approvals', 0, inputsOf('approval')],
  ['people', 'Roles', 0, ROLES],
  ['notifications', 'Events', 0, EVENTS],
])('%s.md: "%s" lists in table %i all that exists, and nothing else', (name, heading, index, real) => {
  expect(firstColumn(tablesUnder(name, heading)[index])).toEqual(sorted(real));
});

describe('agents', () => {
  test('each built-in has its inputs and its output', () => {
    const [rows] = tablesUnder('agents', 'Built-in agents');
    expect(Object.fromEntries(rows.map(([[name], , takes, gives]) => [name, [sorted(takes), sorted(gives)]]))).toEqual(
      Object.fromEntries(
        Object.values(BUILT_IN_AGENTS).map((agent) => [
          agent.name,
          [agent.inputSchema, agent.outputSchema].map(fieldsOf),
        ]),
      ),
    );
  });

  test('each bundled routine has its inputs', () => {
    const [, rows] = tablesUnder('agents', 'Bundled agents');
    expect(Object.fromEntries(rows.map(([[name], takes]) => [name, sorted(takes)]))).toEqual(
      Object.fromEntries([...libraryRoutines()].map(([name, { routine }]) => [name, sorted(routine.inputs)])),
    );
  });

  test('each tool has its inputs', () => {
    const [rows] = tablesUnder('tools', 'Tools');
    const tools = builtInTools(BUILT_IN_TOOLS, { models: { skills: [{ name: 'any', description: '' }] } });
    expect(Object.fromEntries(rows.map(([[name], inputs]) => [name, sorted(inputs)]))).toMatchObject(
      Object.fromEntries(tools.map(({ name, inputSchema }) => [name, fieldsOf(inputSchema)])),
    );
  });
});

describe('the command line', () => {
  test('each command has a row, with all its options and no others', () => {
    const documented = {};
    const isOption = (name) => name.startsWith('-');
    for (const [usages, does, json] of tablesUnder('command-line', 'Commands').flat()) {
      for (const usage of usages) {
        const words = usage.replace(/ [^a-z].*/, '');
        documented[words] = [...namesIn([does]).filter(isOption), ...(json.text ? ['--json'] : [])];
      }
    }
    for (const [options, commands] of tablesUnder('command-line', 'Options of runs and decisions').flat()) {
      for (const words of commands) documented[words].push(...namesIn([options]));
    }
    const flagsOf = ({ options }) => sorted(options.flatMap(({ long, short }) => (short ? [long, short] : long)));
    expect(Object.fromEntries(Object.entries(documented).map(([words, flags]) => [words, sorted(flags)]))).toEqual(
      Object.fromEntries(leafCommands().map(([words, command]) => [words, flagsOf(command)])),
    );
  });

  const variablesIn = (text) => text.match(/\bROUTINELY_[A-Z_]*[A-Z]\b/g) ?? [];
  const used = ['lib', 'server']
    .flatMap((folder) => readdirSync(join(PACKAGE_DIR, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.ts') && !/\.test\.ts$|\/(testing|generated)\//.test(file))
    .map(read)
    .flatMap((source) => {
      // These names are put together from their ends.
      const ends = source.includes('`ROUTINELY_OIDC_$') ? source.match(/(?<=\b(read|list)\(')[A-Z_]+/g) : [];
      return [...variablesIn(source), ...ends.map((end) => `ROUTINELY_OIDC_${end}`)];
    });

  test('each variable that the code uses has a row', () => {
    const tables = [...tablesUnder('command-line', 'Settings'), ...tablesUnder('people', 'Single sign-on')];
    expect(sorted(variablesIn(firstColumn(tables.flat()).join(' ')))).toEqual(sorted(used));
  });

  test('no page names a variable that nothing reads', () => {
    const known = [...used, ...['compose.yaml', 'playwright.config.ts'].map(read).flatMap(variablesIn)];
    expect(PAGES.flatMap(({ file }) => variablesIn(read(file))).filter((name) => !known.includes(name))).toEqual([]);
  });
});

describe('the API', () => {
  // access.test.ts holds each route to the role in its row.
  test('each route has a row', () => {
    const { routes } = publicRoutes({ settings: { env: {} }, key: { fingerprint: '' } }, { host: '' });
    const served = routes
      .filter(({ method, path }) => method !== 'ALL' && /^\/(api\/v1\/|healthz|metrics)/.test(path))
      .map(({ method, path }) => `${method} ${path.replace(/:(\w+)(?:\{.*\})?/g, (_, name) => name.toUpperCase())}`);
    const rows = tablesUnder('api', 'Routes').flat();
    expect(sorted(rows.map(([[route]]) => route))).toEqual(sorted(served));
  });

  test('each error has a row', () => {
    const statuses = read('docs/api.md').match(/(?<=^\| )\d{3}(?= \| `)/gm);
    expect(statuses).toEqual([...Object.keys(ERRORS).filter(Number), '503']);
  });
});

test('each page of the browser that needs a sign-in has a row', () => {
  const routes = readdirSync(join(PACKAGE_DIR, 'app'), { recursive: true })
    .filter((file) => file.endsWith('page.tsx'))
    .map(
      (file) =>
        `/${dirname(file)}`.replace(/\/\([\w-]+\)/, '').replace(/\[(\w+)\]/, (_, name) => name.toUpperCase()) || '/',
    );
  expect(sorted([...firstColumn(tablesUnder('pages', 'The pages')[0]), '/sign-in', '/join'])).toEqual(sorted(routes));
});

import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { Report } from '@/lib/report';
import { parseYaml } from '@/lib/yaml/parse';
import { toJson } from '@/lib/yaml/tree';
import { ROUTINE_SCHEMA } from './json-schema';
import { STEP_KEYS } from './keys';
import { check } from './testing/routines';

const read = (path: string): string => readFileSync(path, 'utf8');
const filesIn = (folder: string, ending: string): string[] =>
  readdirSync(folder).flatMap((name) => (name.endsWith(ending) ? `${folder}/${name}` : []));

const validate = new Ajv({ strictTypes: false }).compile(JSON.parse(JSON.stringify(ROUTINE_SCHEMA)));

function errorsIn(text: string) {
  validate(toJson(parseYaml(new Report(text))));
  return validate.errors ?? [];
}

test('it accepts every example, every routine in the manual, and all that the checker must leave alone', () => {
  const examples = ['examples', 'e2e', 'library']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
    .filter((file) => /\/routines\/[^.]+\.yaml$/.test(file))
    .map(read);
  const documented = ['README.md', ...filesIn('docs', '.md')]
    .flatMap((page) => Array.from(read(page).matchAll(/^```yaml\n(.*?)^```/gms), ([, text]) => text))
    .filter((text) => /^(workflow|steps):/m.test(text));
  const silent = read('lib/routine/testing/silent.txt')
    .split(/^=== .*\n/m)
    .slice(1);
  for (const texts of [examples, documented, silent]) {
    expect(texts.length).toBeGreaterThan(2);
    for (const text of texts) expect(errorsIn(text), text).toEqual([]);
  }
});

const step = (keys: string): string => `workflow: [{ step: a, ${keys} }]`;

test.each([
  'name: r',
  'workflow: []',
  'workflow: [{ agent: set }]',
  'workflow: [{ step: two words, agent: set }]',
  `${step('agent: set')}\nsteps: [{ name: b, agent: set }]`,
  `${step('agent: set')}\nschedule: daily`,
  `${step('agent: set')}\ninputs: { n: integer }`,
  `${step('agent: set')}\ninputs: { n: { type: int } }`,
  `${step('agent: set')}\ninputs: { n: { type: string, required: true } }`,
  `${step('agent: set')}\nconstraints: { max_cost: lots }`,
  `${step('agent: set')}\nagents: [{ role: Judge }]`,
  `${step('agent: set')}\nagents: [{ name: p, command: ./p }]`,
  `${step('agent: set')}\nagents: [{ name: p, output_schema: { properties: { a: { tpye: string } } } }]`,
  step('description: none'),
  step('agent: set, depends-on: b'),
  step('agent: set, depends_on: [], requires: []'),
  step('agent: set, timeout: soon'),
  step('agent: set, always: sometimes'),
  step('agent: set, heal: { mode: atuo }'),
  step('agent: set, check: [{ flie: out }]'),
  step('agent: set, inputs: { delay_seconds: long }'),
  step('agent: shell'),
  step('agent: shell, inputs: { command: ls, cmd: ls }'),
  step('agent: http, inputs: { url: x, method: FETCH }'),
])('it rejects, as the checker does: %s', (text) => {
  expect(errorsIn(text)).not.toEqual([]);
  expect(check(text).routine).toBeUndefined();
});

test('both spellings of a key carry its description', () => {
  const key = { description: STEP_KEYS.depends_on.description };
  expect(ROUTINE_SCHEMA).toMatchObject({ definitions: { step: { properties: { depends_on: key, requires: key } } } });
});

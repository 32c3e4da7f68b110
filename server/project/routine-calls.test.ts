import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ProjectLoader } from './project';
import { writeFiles } from './testing/folder';

/** Gives a function that writes routines, loads the project again, and lists the messages of those that have any. */
function checker() {
  const dir = mkdtempSync(join(tmpdir(), 'routinely-calls-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const loader = new ProjectLoader(dir);
  return async (routines) => {
    writeFiles(
      dir,
      Object.fromEntries(Object.entries(routines).map(([name, text]) => [`routines/${name}.yaml`, text])),
    );
    const faulty = [...(await loader.load()).routines.values()].filter(({ findings }) => findings.length > 0);
    return Object.fromEntries(
      faulty.map(({ name, findings }) => [name, findings.map(({ message }) => message).join('\n')]),
    );
  };
}

const calling = (agent, keys = '') => `workflow: [{ step: a, agent: ${agent}, ${keys} }]`;

test("a child's inputs and inferred outputs are its contract, and a change to it rechecks its callers", async () => {
  const check = checker();
  const leaf = (input, output) =>
    `inputs: { ${input} }\n${calling('set', 'inputs: { n: 1 }')}\noutputs: { ${output}: "{{ workflow.a.output.n }}" }`;
  const middle = `${calling('leaf', 'inputs: { size: 2 }')}\noutputs: "{{ workflow.a.output }}"`;
  const top = `${calling('middle')}\noutputs: { n: "{{ workflow.a.output.total }}" }`;
  expect(await check({ top, middle, leaf: leaf('size: { type: integer }', 'total') })).toEqual({});
  expect(await check({ leaf: leaf('size: { type: integer }', 'totals') })).toEqual({
    top: expect.stringContaining('Did you mean "totals"?'),
  });
  expect(await check({ leaf: leaf('size: { type: array }, more: {}', 'total') })).toEqual({
    middle: expect.stringMatching(/(?=.*"more")(?=.*"size")/s),
    top: 'The routine "middle" cannot be called until its own errors are mended.',
  });
  expect(await check({ leaf: leaf('size: {}', 'total') })).toEqual({});
});

test('a circle is spelled out, and an agent keeps its name from a routine', async () => {
  const check = checker();
  const routines = {
    a: calling('b'),
    b: calling('c'),
    c: calling('set'),
    plan: calling('plan'),
    self: calling('self'),
  };
  expect(await check(routines)).toEqual({ self: expect.stringContaining('self → self') });
  expect(await check({ c: calling('a'), self: calling('set') })).toEqual({
    a: expect.stringContaining('a → b → c → a'),
    b: expect.stringContaining('b → c → a → b'),
    c: expect.stringContaining('c → a → b → c'),
  });
});

test('child runs go 8 deep', async () => {
  const chain = Array.from({ length: 11 }, (_, level) => [
    `r${level}`,
    calling(level === 10 ? 'set' : `r${level + 1}`),
  ]);
  expect(await checker()(Object.fromEntries(chain))).toEqual({
    r0: expect.stringContaining('over 8 deep, past the limit of 8'),
    r1: expect.stringContaining('9 deep, past the limit of 8'),
  });
});

test('"cache" is refused where an earlier output cannot stand for the call', async () => {
  const cached = (agent, keys = '') => calling(agent, `cache: 1h, ${keys}`);
  expect(
    await checker()({
      fine: cached('filter-python', 'inputs: { repos: [] }'),
      files: cached('explore'),
      gate: cached('approval', 'inputs: { title: Go? }'),
      waits: calling('wait', 'inputs: { for: 1 }'),
      above: cached('waits'),
      pages: cached('set', 'inputs: { after: "{{ previous }}" }, repeat: { until: true, max: 2 }'),
      polls: cached('set', 'inputs: { page: 1 }, repeat: { until: index > 0, max: 2 }'),
      emits: cached('emit', 'inputs: { event: done }'),
    }),
  ).toEqual({
    files: expect.stringContaining('has the tool Read'),
    gate: expect.stringContaining('asks a person each time'),
    above: expect.stringContaining('"waits" calls "wait", which waits'),
    polls: expect.stringContaining('would get the output of the first'),
    emits: expect.stringContaining('emits an event'),
  });
});

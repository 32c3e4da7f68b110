import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readSettings } from '@/server/platform/settings';
import { loadProject } from '@/server/project/project';
import { checkTestFile } from '@/server/project/test-files';
import { projectFolder } from '@/server/project/testing/folder';
import { engineFor } from '@/server/runtime';
import { runTests } from './run';

const RELEASE = `
inputs: { version: { type: string, default: 1.2.0 } }
workflow:
  - { step: build, agent: shell, inputs: { command: "touch built-{{ inputs.version }}" } }
  - step: health
    agent: http
    inputs: { url: "http://127.0.0.1:1/health", headers: { authorization: "{{ secrets.TOKEN }}" } }
    depends_on: [build]
  - { step: sign-off, agent: approval, inputs: { title: Tag? }, depends_on: [health] }
  - { step: tag, agent: set, inputs: { done: true }, depends_on: [sign-off] }
outputs: { tagged: "{{ workflow.tag.output.done }}", log: "{{ workflow.build.output.stdout }}" }
`;
const PASSING = 'steps: { build: { output: { stdout: ok } }, health: {}, sign-off: { approve: true } }';

async function run(routine, tests, files = {}, file = 'routines/main.test.yaml') {
  const dir = projectFolder({ ...(routine && { 'routines/main.yaml': routine }), ...files });
  const project = await loadProject(dir);
  expect(project.files.flatMap(({ findings }) => findings).filter(({ severity }) => severity === 'error')).toEqual([]);
  const request = { tests: { file, source: `tests:${tests}` } };
  const result = await runTests(engineFor(readSettings(dir, {})), project, request);
  const problems = result.tests.flatMap((each) => each.problems);
  const warnings = result.tests.flatMap((each) => each.warnings);
  return { ...result, dir, problems, warnings, findings: checkTestFile(project, request.tests).findings };
}

async function passes(routine, tests, files?, file?) {
  const result = await run(routine, tests, files, file);
  expect([...result.problems, ...result.warnings]).toEqual([]);
  expect(result.passed).toBeGreaterThan(0);
  return result;
}

describe('stand-ins', () => {
  test('answer every call, heal as real failures do, and touch nothing', async () => {
    const { dir } = await passes(
      RELEASE,
      `
  - name: heals
    steps:
      build: { output: { stdout: ok } }
      health:
        - { error: "HTTP 503 Service Unavailable" }
        - { output: { status: 429, headers: { Retry-After: 40 } } }
        - { output: { status: 200 } }
      sign-off: { approve: true }
    expect:
      outputs: { tagged: true }
      steps:
        build: { inputs: { command: { $contains: "1.2.0" } }, output: { exit_code: 0 } }
        health: { attempts: 3, inputs: { headers: { authorization: «secret:TOKEN» }, delay_seconds: 40 } }
      heals: [{ step: health, error_type: network.503, action: add_delay }, { error_type: api.rate_limit }]
  - name: an exit code fails the step
    steps: { build: { output: { exit_code: 2, stderr: broken } } }
    expect: { error: "exited with code 2: broken", steps: { health: blocked } }
  - name: a rejection
    steps: { build: {}, health: {}, sign-off: { approve: false } }
    expect: { status: failed, steps: { sign-off: { error: human.rejected }, tag: blocked } }`,
    );
    expect(readdirSync(dir)).toEqual(['routines']);
  });

  test.each([
    ['continue_on_error: true', ''],
    ['heal: { mode: auto }', 'expect: { status: failed }'],
    ['always: true', 'expect: { status: failed, steps: { a: failed } }'],
  ])('a missing one fails the test in spite of %s', async (key, expectation) => {
    const routine = `workflow: [{ step: a, agent: shell, inputs: { command: ls }, ${key} }]`;
    const { problems } = await run(routine, `\n  - name: t\n    ${expectation}`);
    expect(problems).toMatchObject([{ code: 'missing-stand-in', line: 2, message: expect.stringContaining('"a"') }]);
    await passes(routine, `\n  - name: t\n${problems[0].add.replace(/^(?=.)/gm, '    ')}`);
  });

  test('reach elements, rounds and called routines, the most exact key first', async () => {
    await passes(
      `workflow:
  - { step: each, agent: kid, for_each: [a, b, c], inputs: { name: "{{ item }}" } }
  - { step: poll, agent: shell, inputs: { command: ls, parse: json }, repeat: { until: output.json.up, max: 5 } }
outputs: { all: "{{ workflow.each.output | map: 'said' }}" }`,
      `
  - name: t
    steps:
      each/say: { output: { stdout: any } }
      each[1]/say: [{ error: "curl: (22) The requested URL returned error: 503" }, { output: { stdout: second } }]
      each[2]: { output: { said: whole } }
      poll: [{ output: { stdout: '{"up": false}' } }, { output: { json: { up: true } } }]
    expect:
      outputs: { all: [any, second, whole] }
      steps: { poll: { attempts: 2 }, "each[0]/say": { inputs: { command: { $contains: echo } } } }
      heals: [{ step: "each[1]/say" }]`,
      {
        'routines/kid.yaml': `inputs: { name: { type: string } }
workflow: [{ step: say, agent: shell, idempotent: true, inputs: { command: "echo {{ name }}" } }]
outputs: { said: "{{ workflow.say.output.stdout }}" }`,
      },
    );
  });

  test('cover checks, repairs, artifacts and a workspace', async () => {
    const routine = `workspace: { ref: main }
agents: [{ name: fixer, role: Mend it., tools: [Edit] }]
artifacts:
  - { name: report, type: file, path: out/report.txt }
  - { name: count, type: memory, value: "{{ output.n }}" }
workflow:
  - { step: make, agent: shell, inputs: { command: make }, check: { command: touch checked }, heal: { repair: fixer }, outputs: [report] }
  - { step: add, agent: set, inputs: { n: "{{ artifacts.count.previous | default: 0 | plus: 1 }}" }, outputs: [count] }`;
    const { dir } = await passes(
      routine,
      `
  - name: t
    artifacts: { count.previous: 41 }
    steps: { make: [{ check: false, repair: { output: Mended. } }, {}] }
    expect:
      heals: [{ error_type: check.failed, action: repair, agent: fixer, status: success }]
      artifacts: { count: { value: 42 }, report: { path: out/report.txt } }`,
    );
    expect(readdirSync(dir)).toEqual(['routines']);
    const { problems } = await run(
      routine,
      '\n  - { name: t, steps: { make: { check: false } }, expect: { status: failed } }',
    );
    expect(problems).toMatchObject([{ code: 'missing-stand-in', add: 'repair:\n  output: text\n' }]);
  });

  test('an event comes from the run itself or a stand-in', async () => {
    const routine = `workflow:
  - { step: tell, agent: emit, inputs: { event: built, payload: 1 } }
  - { step: own, agent: wait, inputs: { event: built }, depends_on: [tell] }
  - { step: other, agent: wait, inputs: { event: merged } }`;
    await passes(
      routine,
      '\n  - { name: t, steps: { other: { output: 2 } }, expect: { steps: { own: { output: 1 } } } }',
    );
    expect((await run(routine, '\n  - name: t')).problems).toMatchObject([{ add: expect.stringContaining('other:') }]);
  });

  test('one that is never used is a warning, unless another test uses it or its step must not run', async () => {
    const { warnings, failed } = await run(
      RELEASE,
      `
  - { name: a, steps: { build: { error: no }, health: {}, sign-off: &yes { approve: true } }, expect: { status: failed, steps: { sign-off: blocked } } }
  - { name: b, steps: &all { build: [{}, { error: late }], health: {}, sign-off: *yes } }
  - { name: c, steps: { <<: *all, build: { error: no } }, expect: { status: failed } }`,
    );
    expect(failed).toBe(0);
    expect(warnings.map(({ line, message }) => `${line} ${message}`)).toEqual([
      expect.stringMatching(/^2 .*"health" was never used: the step was blocked.*expect "health: blocked"/),
      expect.stringMatching(/^3 "build" was called once/),
    ]);
  });
});

test('time is virtual, and the same each time', async () => {
  await passes(
    `workflow:
  - { step: long, agent: wait, inputs: { for: 3d } }
  - { step: late, agent: set, inputs: { delay_seconds: 60, jitter: 20 }, depends_on: [long] }
outputs: { began: "{{ run.started_at }}", ended: "{{ 'now' | date: '%FT%T', 'UTC' }}" }`,
    `
  - { name: a, expect: { outputs: { began: "2030-01-01T00:00:00.000Z", ended: "2030-01-04T00:01:10" } } }
  - { name: b, now: "2031-05-01T12:00:00+02:00", expect: { outputs: { ended: "2031-05-04T10:01:10" } } }`,
  );
});

test('a wrong expectation gives its line and a diff', async () => {
  const { problems } = await run(
    RELEASE,
    `
  - name: t
    ${PASSING}
    expect:
      outputs:
        tagged: false
        log: { $not: { $contains: k } }
      steps: { health: { output: { $equals: { status: 200 } } }, build: { output: { stdot: ok } } }
      heals: [{ step: health }]`,
  );
  expect(problems.map(({ line, message }) => `${line} ${message}`)).toEqual([
    '6 outputs.tagged is not as expected.',
    '7 outputs.log is not as expected.',
    '9 heals is not as expected.',
    '8 steps.health.output is not as expected.',
    '8 steps.build.output.stdot is not there. Did you mean "stdout"?',
  ]);
  expect(problems[0].diff).toBe('- false\n+ true');
});

test.each([
  ['{ error: { $not: human.rejected } }', 'failed'],
  ['{ error: { $not: { $contains: Rejected } } }', 'failed'],
  ['{ error: { $not: { type: human.rejected } } }', 'failed'],
  ['{ error: { $not: network.503 } }', 'passed'],
  ['{ error: { $not: { $contains: timed out } } }', 'passed'],
  ['{ status: failed, steps: { build: { output: { $not: { $contains: ok } } } } }', 'failed'],
  ['{ status: failed, steps: { build: { output: { stdot: { $not: { $contains: ok } } } } } }', 'failed'],
  ['{ status: failed, steps: { build: { output: { stdout: { $not: { $contains: bad } } } } } }', 'passed'],
])('"$not" is no check that cannot fail: %s has %s', async (expectation, status) => {
  const steps = PASSING.replace('approve: true', 'approve: false');
  const { tests } = await run(RELEASE, `\n  - name: t\n    ${steps}\n    expect: ${expectation}`);
  expect(tests).toMatchObject([{ status, problems: status === 'failed' ? [{ code: 'expectation' }] : [] }]);
});

test('to expect no error is to expect success', async () => {
  await passes(RELEASE, `\n  - name: t\n    ${PASSING}\n    expect: { error: null }`);
});

test('tests stop when nobody waits for them', async () => {
  const source = 'agents: [{ name: slow, command: [sleep, "600"] }]\nworkflow: [{ step: a, agent: slow }]';
  const dir = projectFolder({ 'routines/main.yaml': source });
  const tests = { file: 'routines/main.test.yaml', source: 'tests: [{ name: t, steps: { a: { run: true } } }]' };
  const [engine, project] = [engineFor(readSettings(dir, {})), await loadProject(dir)];
  await expect(runTests(engine, project, { tests, signal: AbortSignal.timeout(100) })).rejects.toThrow('aborted');
});

test.each([
  ['steps: { biuld: {} }', 'Did you mean "build"?'],
  ['stesp: {}', 'Did you mean "steps"?'],
  ['steps: { build: { ouptut: {} } }', 'Did you mean "output"?'],
  ['steps: { build: { output: { stdot: x } } }', 'Did you mean "stdout"?'],
  ['steps: { health: { output: { status: fine } } }', 'does not fit the output of "http"'],
  ['steps: { "build[0]": {} }', 'has no elements'],
  ['steps: { build/x: {} }', 'calls no routine'],
  ['steps: { tag: { output: {} } }', 'never used'],
  ['steps: { build: { run: true } }', 'Only a program'],
  ['steps: { build: { approve: true } }', 'answers an approval'],
  ['steps: { build: ok }', 'needs "output"'],
  ['inputs: { verison: "1" }', 'Did you mean "version"?'],
  ['secrets: { TOKNE: x }', 'Did you mean "TOKEN"?'],
  ['expect: { steps: { tga: skipped } }', 'Did you mean "tag"?'],
  ['expect: { steps: { tag: success } }', 'Did you mean "succeeded"?'],
  ['expect: { outputs: { taged: true } }', 'Did you mean "tagged"?'],
  ['expect: { outputs: { log: { $contain: x } } }', 'Did you mean "$contains"?'],
  ['expect: { heals: [{ step: helth }] }', 'Did you mean "health"?'],
])('%s is found without running, and fails only its test', async (line, words) => {
  const result = await run(RELEASE, `\n  - name: bad\n    ${line}\n  - name: good\n    ${PASSING}`);
  const told = [{ line: 3, message: expect.stringContaining(words) }];
  expect(result).toMatchObject({ passed: 1, failed: 1, problems: told, findings: told });
});

describe('a test of one agent', () => {
  const REVIEWER = `role: Find risks.
output_schema: { type: object, required: [risks], properties: { risks: { type: array } } }`;

  test('expects the prompt of a model, whose answer must fit its contract', async () => {
    const { tests } = await run(
      undefined,
      `
  - name: fits
    inputs: { diff: "+ {{ eval }}" }
    output: { risks: [eval] }
    expect: { prompt: { $contains: "+ {{ eval }}" }, system_prompt: { $contains: Find risks }, output: { risks: [eval] } }
  - { name: misfit, output: { risks: none } }
  - { name: unanswered }`,
      { 'agents/reviewer.yaml': REVIEWER },
      'agents/reviewer.test.yaml',
    );
    expect(tests.map(({ problems }) => problems)).toMatchObject([
      [],
      [{ message: expect.stringContaining('"risks" needs a list') }],
      [{ code: 'missing-stand-in', add: 'output:\n  risks: []\n' }],
    ]);
  });

  test('really runs a program only when it says so', async () => {
    const { tests } = await run(
      `agents: [{ name: echo, command: [cat], output_schema: { type: object, required: [n] } }]
workflow: [{ step: a, agent: echo, inputs: { n: 1 } }, { step: b, agent: wait, inputs: { for: 1h } }]`,
      `
  - { name: alone, agent: echo, inputs: { n: 2 }, run: true, expect: { output: { n: 2 } } }
  - { name: breaks its contract, agent: echo, run: true, expect: { error: contract.output } }
  - { name: as a step, steps: { a: { run: true } }, expect: { steps: { a: { output: { n: 1 } } } } }
  - { name: not asked to, agent: echo }`,
    );
    expect(tests.map(({ problems }) => problems)).toMatchObject([[], [], [], [{ code: 'missing-stand-in' }]]);
  });
});

import { expect, it } from 'vitest';
import { onBothJournals, statuses } from './testing/runs';

onBothJournals(({ create, run }) => {
  it('passes typed values from inputs through steps to outputs', async () => {
    const report = await run(
      `
inputs: { least: { type: integer, default: 2 } }
workflow:
  - { step: list, agent: shell, inputs: { command: "echo '[1,2,3]'", parse: json } }
  - { step: large, agent: filter, inputs: { items: "{{ workflow.list.output.json }}", where: item >= least } }
outputs:
  large: "{{ workflow.large.output }}"
  text: "got {{ workflow.large.output }}"
`,
    );
    expect(report).toMatchObject({ status: 'succeeded', outputs: { large: [2, 3], text: 'got [2,3]' } });
  });

  it('runs independent steps at the same time', async () => {
    const meet = (own, other) => `touch ${own}; until [ -e ${other} ]; do sleep 0.01; done`;
    const report = await run(`
workflow:
  - { step: a, agent: shell, timeout: 20, inputs: { command: "${meet('a', 'b')}" } }
  - { step: b, agent: shell, timeout: 20, inputs: { command: "${meet('b', 'a')}" } }
`);
    expect(report.status).toBe('succeeded');
  });

  it('runs the join of two exclusive branches of unequal length once', async () => {
    const routine = await create(`
workflow:
  - { step: short, agent: set, if: 1 == 1 }
  - { step: long1, agent: set, if: 1 == 2 }
  - { step: long2, agent: set, depends_on: [long1] }
  - { step: long3, agent: set, depends_on: [long2] }
  - { step: join, agent: shell, depends_on: [short, long3], inputs: { command: echo joined >> effects } }
`);
    expect(statuses(await routine.drive())).toEqual({
      short: 'succeeded',
      long1: 'skipped',
      long2: 'skipped',
      long3: 'skipped',
      join: 'succeeded',
    });
    expect(await routine.readFile('effects')).toBe('joined\n');
  });

  it('blocks every descendant of a failure but the always steps, and lets other branches finish', async () => {
    const report = await run(`
workflow:
  - { step: deploy, agent: shell, inputs: { command: "echo half; exit 3" } }
  - { step: verify, agent: set, depends_on: [deploy] }
  - step: rollback
    agent: set
    always: true
    depends_on: [verify]
    if: workflow.deploy.status == "failed"
    inputs: { code: "{{ workflow.deploy.output.exit_code }}", type: "{{ workflow.deploy.error.type }}" }
  - { step: announce, agent: set, depends_on: [rollback] }
  - { step: other, agent: shell, inputs: { command: sleep 0.1 } }
`);
    expect(statuses(report)).toEqual({
      deploy: 'failed',
      verify: 'blocked',
      rollback: 'succeeded',
      announce: 'blocked',
      other: 'succeeded',
    });
    expect(report.steps.rollback.output).toEqual({ code: 3, type: 'unknown' });
    expect(report.steps.deploy.output.stdout).toBe('half\n');
    expect(report).toMatchObject({ status: 'failed', error: { message: expect.stringContaining('"deploy"') } });
  });

  it('runs an always step after a skip, and skips the others', async () => {
    const report = await run(`
steps:
  - { name: maybe, agent: set, if: no }
  - { name: next, agent: set, requires: [maybe] }
  - { name: tidy, agent: set, always: yes, requires: [maybe], inputs: { was: "{{ steps.maybe.output | default: 'nil' }}" } }
`);
    expect(statuses(report)).toEqual({ maybe: 'skipped', next: 'skipped', tidy: 'succeeded' });
    expect(report.steps.tidy.output).toEqual({ was: 'nil' });
  });

  it('goes on after a step that may fail', async () => {
    const report = await run(`
workflow:
  - { step: lint, agent: shell, continue_on_error: true, inputs: { command: exit 1 } }
  - { step: next, agent: set, inputs: { was: "{{ workflow.lint.status }}" } }
`);
    expect(report).toMatchObject({ status: 'succeeded', steps: { next: { output: { was: 'failed' } } } });
  });

  it('fails a step whose text needs a value that is absent, before calling anything', async () => {
    const routine = await create(`
workflow:
  - { step: maybe, agent: set, if: 1 == 2, inputs: { dir: build } }
  - { step: sure, agent: set }
  - { step: clean, agent: shell, depends_on: [sure], inputs: { command: "touch ./{{ workflow.maybe.output.dir }}x" } }
`);
    const { clean } = (await routine.drive()).steps;
    expect(clean).toMatchObject({ status: 'failed', attempts: 0, error: { type: 'contract.template' } });
    expect(await routine.readFile('x')).toBeUndefined();
  });

  it('checks inputs before the call and the output after it', async () => {
    const report = await run(`
agents:
  - name: echo
    command: [cat]
    input_schema: { type: object, properties: { n: { type: integer, maximum: 9 } } }
    output_schema: { type: object, properties: { n: { type: integer, maximum: 5 } } }
workflow:
  - { step: data, agent: shell, inputs: { command: "echo '[3,7,11]'", parse: json } }
  - { step: fine, agent: echo, inputs: { n: "{{ workflow.data.output.json[0] }}" } }
  - { step: out, agent: echo, inputs: { n: "{{ workflow.data.output.json[1] }}" } }
  - { step: in, agent: echo, inputs: { n: "{{ workflow.data.output.json[2] }}" } }
`);
    expect(report.steps).toMatchObject({
      fine: { output: { n: 3 } },
      out: { error: { type: 'contract.output' } },
      in: { error: { type: 'contract.input' }, output: null },
    });
  });

  it.each([
    ['output.stdout contains "made"', undefined],
    ['output.exit_code == 1', 'does not hold'],
    ['{ file: full }', undefined],
    ['{ file: empty }', 'is empty'],
    ['{ file: missing }', 'not there'],
    ['{ command: test -e full }', undefined],
    ['[{ file: full }, { command: test -e missing }]', 'exited with code 1'],
  ])('judges the check %s, and never retries a failed one', async (check, complaint) => {
    const report = await run(`
workflow:
  - step: make
    agent: shell
    idempotent: true
    inputs: { command: "touch empty; echo made | tee full" }
    check: ${check}
`);
    const error = complaint ? { type: 'check.failed', message: expect.stringContaining(complaint) } : null;
    expect(report.steps.make).toMatchObject({ attempts: 1, error, output: { stdout: 'made\n' } });
  });

  it('ends a step at its time-out, and fails it', async () => {
    const report = await run(`
workflow:
  - { step: hang, agent: shell, inputs: { command: sleep 100, timeout_seconds: 0.1 } }
  - { step: tidy, agent: set, always: true, depends_on: [hang] }
`);
    expect(report.steps).toMatchObject({ hang: { error: { type: 'process.timeout' } }, tidy: { status: 'succeeded' } });
  });

  it('ends a run at its time-out, and still runs its always steps', async () => {
    const report = await run(`
constraints: { timeout: 1 }
workflow:
  - { step: hang, agent: shell, inputs: { command: sleep 100 } }
  - { step: next, agent: set, depends_on: [hang] }
  - { step: tidy, agent: shell, always: true, depends_on: [next], inputs: { command: "true" } }
`);
    expect(statuses(report)).toEqual({ hang: 'failed', next: 'blocked', tidy: 'succeeded' });
    expect(report).toMatchObject({ status: 'failed', error: { type: 'process.timeout' } });
  });

  it('counts waiting toward no time-out', async () => {
    const report = await run(`
constraints: { timeout: 20 }
workflow:
  - { step: later, agent: shell, timeout: 20, inputs: { command: "true", delay_seconds: 50 } }
  - { step: last, agent: set, depends_on: [later] }
`);
    expect(report.status).toBe('succeeded');
    expect(Date.parse(report.ended_at) - Date.parse(report.started_at)).toBeGreaterThanOrEqual(50_000);
  });

  it('adds a different part of the jitter to each delay, and hands neither to the agent', async () => {
    const clock = { now: () => 1_000_000, wakeAt: () => () => {} };
    const inputs = { delay_seconds: 3600, jitter: 600, a: 1 };
    const workflow = ['a', 'b', 'c'].map((step) => ({ step, agent: 'set', inputs }));
    const routine = await create(JSON.stringify({ workflow }), { clock });
    await routine.drive();
    const waits = (await routine.events()).flatMap(({ until }) => (until ? (until - clock.now()) / 1000 : []));
    expect(waits.map((seconds) => seconds >= 3600 && seconds <= 4200)).toEqual([true, true, true]);
    expect(new Set(waits).size).toBeGreaterThan(1);
    clock.now = () => 5_200_000;
    expect((await routine.drive()).steps.a.output).toEqual({ a: 1 });
  });

  it('parks for a long wait, and goes on when it is over', async () => {
    let ahead = 0;
    const clock = { now: () => Date.now() + ahead, wakeAt: () => () => {} };
    const routine = await create('workflow: [{ step: later, agent: set, inputs: { delay_seconds: 3600, a: 1 } }]', {
      clock,
    });
    expect(await routine.drive()).toMatchObject({ status: 'waiting', steps: { later: { status: 'waiting' } } });
    ahead = 1_800_000;
    expect((await routine.drive()).status).toBe('waiting');
    ahead = 3_601_000;
    expect((await routine.drive()).steps.later).toMatchObject({ status: 'succeeded', output: { a: 1 } });
  });

  it('drives 5,000 steps in a chain', async () => {
    const steps = Array.from({ length: 5_000 }, (_, n) => ({
      step: `s${n}`,
      agent: 'set',
      inputs: { n: n === 0 ? 1 : `{{ workflow.s${n - 1}.output.n | plus: 1 }}` },
    }));
    const report = await run(JSON.stringify({ workflow: steps, outputs: { n: '{{ workflow.s4999.output.n }}' } }));
    expect(report.outputs).toEqual({ n: 5_000 });
  });
});

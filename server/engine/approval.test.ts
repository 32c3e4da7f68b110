import { expect, it } from 'vitest';
import { choicesFor } from '@/lib/review/choices';
import { planResume } from '@/lib/run/resume';
import { onBothJournals, shelveRun, statuses } from './testing/runs';
import { memoryShelf } from './testing/shelves';

const gated = (inputs = '', keys = '') => `
workflow:
  - { step: build, agent: shell, inputs: { command: echo build >> effects } }
  - { step: gate, agent: approval, depends_on: [build], inputs: { title: Ship it?, ${inputs} }, ${keys} }
  - { step: other, agent: set }
  - { step: ship, agent: shell, depends_on: [gate, other], inputs: { command: echo ship >> effects } }
`;

function settableClock() {
  const clock = { time: Date.now(), now: () => clock.time, wakeAt: () => () => {} };
  return clock;
}

onBothJournals(({ create, run }) => {
  async function waiting(yaml, options = undefined) {
    const routine = await create(yaml, options);
    expect((await routine.drive()).status).toBe('waiting');
    return routine;
  }

  it('parks with no timer, and another worker goes on without repeating a step or ever failing', async () => {
    const routine = await waiting(gated());
    expect((await routine.events()).at(-1)).toEqual({ type: 'run.parked', status: 'waiting', at: expect.any(Number) });
    expect((await routine.report()).reviews).toMatchObject([{ kind: 'approval', step: 'gate', title: 'Ship it?' }]);

    const report = await routine.decide('gate', { action: 'approve', values: { n: 1 } }, { comment: 'Fine' });
    expect(report).toMatchObject({ status: 'succeeded', reviews: [] });
    expect(report.steps.gate.output).toEqual({
      approved_by: 'test',
      approvers: ['test'],
      comment: 'Fine',
      values: { n: 1 },
    });
    expect(await routine.readFile('effects')).toBe('build\nship\n');
    expect((await routine.events()).filter(({ status, failure }) => status === 'failed' || failure)).toEqual([]);
  });

  it('stays shut after a rejection, whichever way the run is resumed', async () => {
    const routine = await waiting(gated());
    const { steps } = await routine.decide('gate', 'reject', { comment: 'Not today' });
    expect(steps.gate.error).toEqual({ type: 'human.rejected', message: 'Rejected by test: Not today' });
    expect(planResume(await routine.state(), []).refusal).toContain('was rejected');

    for (const from of [[], ['ship'], ['other']]) {
      expect(statuses(await routine.resume(...from))).toMatchObject({ gate: 'failed', ship: 'blocked' });
    }
    expect(statuses(await routine.resume('gate'))).toMatchObject({ gate: 'waiting', ship: 'pending' });
    expect(await routine.readFile('effects')).toBe('build\n');
  });

  it('opens to nothing but an approval', async () => {
    const routine = await waiting(gated());
    expect(choicesFor(await routine.state(), 'gate', 0).map(({ action }) => action)).toEqual(['approve', 'reject']);
    expect(planResume(await routine.state(), ['ship']).refusal).toContain('has not been given');
    const others = ['skip', 'retry', 'accept', { action: 'supply', output: {} }, { action: 'edit', inputs: {} }];
    for (const decision of others) expect((await routine.decide('gate', decision)).status).toBe('waiting');

    await routine.decide('gate', 'reject');
    for (const decision of [...others, 'approve']) {
      await routine.answer('ship', decision);
      expect(statuses(await routine.decide('gate', decision))).toMatchObject({ gate: 'failed', ship: 'blocked' });
    }
  });

  it('is void once a step before it runs again, whether open or given', async () => {
    const routine = await waiting(gated());
    const [first] = (await routine.report()).reviews;
    const seen = (await routine.events()).length;
    const [second] = (await routine.resume('build')).reviews;
    expect(second.id).not.toBe(first.id);
    expect((await routine.decide('gate', 'approve', { seen })).status).toBe('waiting');

    expect((await routine.decide('gate', 'approve')).status).toBe('succeeded');
    expect(statuses(await routine.resume('build'))).toMatchObject({ gate: 'waiting', ship: 'pending' });
    expect(await routine.readFile('effects')).toBe('build\nbuild\nship\nbuild\n');
  });

  it('gives each of three gates its own answer, and the first of two answers', async () => {
    const gates = ['a', 'b', 'c'].map((id) => `  - { step: ${id}, agent: approval, inputs: { title: ${id} } }`);
    const routine = await waiting(`workflow:\n${gates.join('\n')}`);
    await routine.decide('c', 'approve', { by: 'third' });
    await routine.answer('a', 'approve', { by: 'first' });
    await routine.answer('a', 'reject', { by: 'late' });
    expect(statuses(await routine.drive())).toEqual({ a: 'succeeded', b: 'waiting', c: 'succeeded' });
    const { steps } = await routine.decide('b', 'approve', { by: 'second' });
    expect(Object.values(steps).map(({ output }) => output.approved_by)).toEqual(['first', 'second', 'third']);
  });

  it('parks however soon it expires, refuses a late answer, and is asked again by a resume', async () => {
    const clock = settableClock();
    const routine = await waiting(gated('expires: 5s'), { clock });
    expect((await routine.events()).at(-1).wakeAt).toBe(clock.time + 5_000);
    clock.time += 5_000;
    const report = await routine.decide('gate', 'approve');
    expect(report).toMatchObject({ status: 'failed', error: { type: 'human.expired' }, reviews: [] });
    expect((await routine.resume()).status).toBe('waiting');
  });

  it('counts its wait toward no time-out', async () => {
    const clock = settableClock();
    const routine = await waiting(`constraints: { timeout: 1m }${gated()}`, { clock });
    clock.time += 7 * 86_400_000;
    expect((await routine.decide('gate', 'approve')).status).toBe('succeeded');
  });

  it('closes when the run is cancelled', async () => {
    const routine = await waiting(gated());
    await routine.send({ type: 'cancel' });
    expect(await routine.drive()).toMatchObject({ status: 'cancelled', steps: { gate: { status: 'cancelled' } } });
    expect(await routine.events()).toContainEqual(expect.objectContaining({ outcome: 'cancelled', by: 'test' }));
  });

  it('skips its dependants when it is skipped, though they have other dependencies', async () => {
    expect(statuses(await run(gated('', 'if: false')))).toMatchObject({ other: 'succeeded', ship: 'skipped' });
  });

  it('is not passed by skipping the steps before it, one by one or at once', async () => {
    const routine = await create(`
workflow:
  - { step: a, agent: shell, inputs: { command: exit 1 } }
  - { step: b, agent: shell, depends_on: [], inputs: { command: exit 1 } }
  - { step: assets, agent: set, depends_on: [] }
  - { step: gate, agent: approval, depends_on: [a, b], inputs: { title: Ship it? } }
  - { step: migrate, agent: set, depends_on: [gate] }
  - { step: ship, agent: shell, depends_on: [migrate, assets], inputs: { command: echo ship >> effects } }
`);
    await routine.drive();
    const decisions = ['a', 'b'].map((step) => ({ step, decision: { action: 'skip' } }));
    const report = await routine.decide('a', 'skip', { decisions });
    expect(statuses(report)).toMatchObject({ a: 'skipped', b: 'failed', ship: 'blocked' });
    expect(choicesFor(await routine.state(), 'b', Date.now())).toContainEqual({
      action: 'skip',
      refusal: expect.stringContaining('"ship" would run without the approval "gate"'),
    });
    expect(await routine.readFile('effects')).toBeUndefined();
  });

  it('fails on a computed expiry that is no duration', async () => {
    const { error } = await run(gated('expires: "{{ run.id }}"'));
    expect(error).toMatchObject({ type: 'contract.input', message: expect.stringContaining('needs a duration') });
  });

  it('stores no secret of its title, its comment or its form', async () => {
    const yaml = `
workflow:
  - step: gate
    agent: approval
    secret: [values.code]
    inputs: { title: "Use {{ secrets.KEY }}?\\0", form: { type: object, properties: { code: { type: string } } } }
  - { step: use, agent: shell, inputs: { command: "echo {{ workflow.gate.output.values.code }} | tee effects" } }
`;
    const routine = await waiting(yaml, { secrets: { KEY: 'opensesame' } });
    await routine.decide('gate', { action: 'approve', values: { code: 'onetimecode' } }, { comment: 'onetimecode' });
    expect(await routine.readFile('effects')).toBe('onetimecode\n');
    expect(await routine.dump()).not.toMatch(/opensesame|onetimecode/);
  });
});

it('fails where nobody can be asked', async () => {
  const routine = await shelveRun((run) => memoryShelf(run, { canPark: false }), gated());
  const { error, steps } = await routine.drive();
  expect(error.message).toContain('without --local');
  expect(steps.ship.status).toBe('blocked');
});

import { describe, expect, it } from 'vitest';
import { choicesFor } from '@/lib/review/choices';
import { workedMs } from '@/lib/run/state';
import { deeds, scriptedRun } from './testing/scripted';

const ONE_STEP = 'workflow: [{ step: work, agent: worker }]';
const question = (command) => ({ title: `Run ${command}?`, tool: 'Bash', input: { command }, reason: 'No rule.' });
const openPause = async (run) => (await run.state()).steps.get('work').review.pause;

describe('a question about a tool call', () => {
  it('parks the run, counts no time, and goes on in the same attempt with the answer', async () => {
    let now = 0;
    const { done, turn, write } = deeds();
    const run = await scriptedRun(
      `constraints: { timeout: 60 }\n${ONE_STEP}`,
      async (context) => {
        await turn(context, 'turn 1');
        const first = await context.ask('tool 1.1', question('make'));
        await write(context, 'tool 1.1');
        return [first, await context.ask('tool 1.2', question('make clean'))];
      },
      { clock: { now: () => now } },
    );
    expect(await run.drive()).toMatchObject({ status: 'waiting', reviews: [{ kind: 'tool', title: 'Run make?' }] });
    expect((await run.drive()).reviews).toHaveLength(1);
    expect((await run.decide('work', 'skip')).status).toBe('waiting');

    now += 86_400_000;
    await run.decide('work', 'approve');
    expect(await openPause(run)).toMatchObject({ input: { command: 'make clean' }, reason: 'No rule.' });
    const { steps } = await run.decide('work', 'reject', { comment: 'Keep the build.' });
    expect(steps.work).toMatchObject({
      status: 'succeeded',
      attempts: 1,
      output: [{ allowed: true }, { allowed: false, by: 'test', comment: 'Keep the build.' }],
    });
    expect(done).toEqual(['turn 1', 'tool 1.1']);
    expect(workedMs(await run.state(), now + 1)).toBe(0);
  });

  it('asks again when the call is no longer the one that was approved', async () => {
    let command = 'make';
    const run = await scriptedRun(ONE_STEP, (context) => context.ask('tool 1.1', question(command)));
    await run.drive();
    command = 'make install';
    expect((await run.decide('work', 'approve')).status).toBe('waiting');
    expect((await openPause(run)).input).toEqual({ command });
  });

  it('takes parallel conversations in turn, and keeps the effect that was in flight', async () => {
    const { done, write } = deeds();
    const run = await scriptedRun(ONE_STEP, (context) =>
      Promise.all([
        write(context, 'early'),
        ...['a', 'b'].map(async (name) => (await context.within(name).ask('tool 1.1', question(name))).allowed),
      ]),
    );
    await run.drive();
    await run.decide('work', 'approve');
    expect((await openPause(run)).key).toBe('b/tool 1.1');
    expect((await run.decide('work', 'reject')).steps.work.output).toEqual(['early', true, false]);
    expect(done).toEqual(['early']);
  });

  it('parks although the agent swallows it, and ends with a cancel', async () => {
    const run = await scriptedRun(ONE_STEP, (context) => context.ask('tool 1.1', question('make')).catch(() => 'done'));
    expect((await run.drive()).status).toBe('waiting');
    await run.send({ type: 'cancel' });
    expect(await run.drive()).toMatchObject({ status: 'cancelled', reviews: [] });
    expect((await run.state()).work.calls).toBe(0);
  });

  it('fails the step where nobody can be asked', async () => {
    const run = await scriptedRun(ONE_STEP, (context) => context.ask('tool 1.1', question('make')), { canPark: false });
    expect((await run.drive()).steps.work).toMatchObject({ attempts: 1, error: { type: 'human.review_required' } });
  });
});

describe('an unsafe effect that was cut off', () => {
  /** Dies before the end of the second write is stored. */
  async function killed(yaml = ONE_STEP) {
    const { done, turn, write } = deeds();
    const run = await scriptedRun(yaml, async (context) => {
      await turn(context, 'turn 1');
      return [await write(context, 'tool 1.1'), await write(context, 'tool 1.2')];
    });
    const driving = await run.start((journal) => ({
      ...journal,
      async write(entry) {
        if (entry.events.some(({ type, key }) => type === 'effect.recorded' && key === 'tool 1.2'))
          throw new Error('kill');
        return journal.write(entry);
      },
    }));
    await expect(driving.finished).rejects.toThrow('kill');
    done.length = 0;
    return { run, done, report: await run.drive() };
  }

  it.each([
    ['retry', ['tool 1.2'], 'tool 1.2'],
    ['skip', [], 'cut off'],
  ])('waits for a person, who may %s it', async (action, redone, value) => {
    const { run, done, report } = await killed();
    expect(report).toMatchObject({ status: 'needs_review', steps: { work: { error: { type: 'outcome.unknown' } } } });
    expect(choicesFor(await run.state(), 'work', 0).map((choice) => choice.action)).toEqual(['retry', 'skip', 'fail']);
    expect((await run.resume()).status).toBe('needs_review');
    expect((await run.decide('work', action)).steps.work).toMatchObject({ output: ['tool 1.1', value], error: null });
    expect(done).toEqual(redone);
  });

  it('is asked about again when the failed step is resumed', async () => {
    const { run, done } = await killed();
    expect((await run.decide('work', 'fail')).steps.work).toMatchObject({ status: 'failed' });
    expect((await run.resume()).steps.work).toMatchObject({ status: 'needs_review', attempts: 2 });
    expect(done).toEqual([]);
  });

  it('runs again by itself in an idempotent step', async () => {
    const { done, report } = await killed('workflow: [{ step: work, agent: worker, idempotent: true }]');
    expect([report.status, done]).toEqual(['succeeded', ['tool 1.2']]);
  });
});

it('hands a conversation over between effects when its worker drains', async () => {
  const { done, turn } = deeds();
  let drain: (() => void) | undefined;
  const run = await scriptedRun(ONE_STEP, async (context) => {
    await turn(context, 'turn 1');
    drain?.();
    return turn(context, 'turn 2');
  });
  const driving = await run.start();
  drain = () => driving.drain();
  await driving.finished;
  expect(done).toEqual(['turn 1']);
  expect((await run.drive()).steps.work).toMatchObject({ status: 'succeeded', attempts: 1 });
});

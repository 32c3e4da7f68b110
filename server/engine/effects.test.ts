import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import { deeds, scriptedRun } from './testing/scripted';

const OUTAGE = { failure: { type: 'network.503', status: 503, message: 'The provider answered 503.' } };

describe('the attempt after a failure', () => {
  /** The second turn fails once. */
  async function conversation(yaml, world = { outages: 1 }) {
    const { done, turn, write } = deeds();
    const run = await scriptedRun(yaml, async (context) => {
      await turn(context, 'turn 1');
      await write(context, 'tool 1.1');
      const last = await turn(context, 'turn 2', world.outages-- > 0 ? { value: 'outage', failed: true } : {});
      return last === 'outage' ? OUTAGE : last;
    });
    return { run, done };
  }

  it('goes on from the turn that an outage broke, and counts each turn once', async () => {
    const { run, done } = await conversation('workflow: [{ step: work, agent: worker }]');
    expect(await run.drive()).toMatchObject({
      cost_usd: 0.03,
      steps: { work: { status: 'succeeded', attempts: 2, cost_usd: 0.03, tokens: 300 } },
    });
    expect(done).toEqual(['turn 1', 'tool 1.1', 'turn 2', 'turn 2']);
  });

  it('keeps the conversation after a time-out, and asks about the command that it cut off', async () => {
    const { done, turn } = deeds();
    const run = await scriptedRun(
      'workflow: [{ step: work, agent: worker, timeout: 1, heal: false }]',
      async (context) => {
        const hang = () => once(context.signal, 'abort').then(() => Promise.reject(new Error('aborted')));
        await turn(context, 'turn 1');
        return context.once('tool 1.1', hang, { unsafe: 'Bash: make', ifCutOff: 'cut off' });
      },
    );
    expect((await run.drive()).steps.work).toMatchObject({ error: { type: 'process.timeout' }, can_continue: true });
    expect((await run.resume()).steps.work.error.type).toBe('outcome.unknown');
    expect([(await run.decide('work', 'skip')).steps.work.output, done]).toEqual(['cut off', ['turn 1']]);
  });

  it('takes over nothing from an attempt whose first turn failed', async () => {
    const { done, turn } = deeds();
    const run = await scriptedRun('workflow: [{ step: work, agent: worker }]', async (context) => {
      const opening = await context.once('opening', async () => ({ value: done.length }));
      await turn(context, 'turn 1', { failed: opening === 0 });
      return opening === 0 ? OUTAGE : opening;
    });
    expect((await run.drive()).steps.work).toMatchObject({ attempts: 2, output: 1 });
  });

  const AFRESH = ['turn 1', 'tool 1.1', 'turn 2'];
  it.each([
    ['a resume', (run) => run.resume(), ['turn 2']],
    ['a retry', (run) => run.decide('work', 'retry'), ['turn 2']],
    ['a resume from the step', (run) => run.resume('work'), AFRESH],
    ['a resume from a step before it', (run) => run.resume('first'), AFRESH],
    ['an edit', (run) => run.decide('work', { action: 'edit', inputs: { task: 'other' } }), AFRESH],
  ])('with %s', async (_, goOn, redone) => {
    const { run, done } = await conversation(`workflow:
  - { step: first, agent: set, inputs: { a: 1 } }
  - { step: work, agent: worker, heal: false, depends_on: [first] }`);
    expect((await run.drive()).status).toBe('failed');
    done.length = 0;
    expect((await goOn(run)).status).toBe('succeeded');
    expect(done).toEqual(redone);
  });

  it.each([
    ['', 'failed', 1],
    [', heal: { mode: auto }', 'needs_review', 1],
    [', idempotent: true', 'succeeded', 2],
  ])('starts a conversation that wrote over only if that is safe: { step%s }', async (keys, status, writes) => {
    const { done, write } = deeds();
    const run = await scriptedRun(`workflow: [{ step: work, agent: worker${keys} }]`, async (context) => {
      await write(context, 'tool 1.1');
      return done.length === 1 ? OUTAGE : 'done';
    });
    expect([(await run.drive()).status, done.length]).toEqual([status, writes]);
  });
});

it('replays exactly what was stored, and never fills in a reference that a model wrote', async () => {
  const TOKEN = 'hunter2-0123456789-abcdefghij';
  const texts = ['«secret:TOKEN»', '«secret\\:TOKEN»', '«secret#»1', `«secret:${TOKEN}»`, '\0\ud800 中文\r\n', TOKEN];
  const written = { texts, '«secret:TOKEN»': 1, 2: undefined, long: '«secret:TOKEN» '.repeat(3_000) };
  const seen = [];
  const run = await scriptedRun(
    `workflow:
  - { step: work, agent: worker, inputs: { token: "{{ secrets.TOKEN }}" } }
  - { step: next, agent: set, inputs: { size: "{{ workflow.work.output | size }}" } }`,
    async (context) => {
      const reply = await context.once('turn 1', async () => ({ value: written }));
      seen.push(JSON.stringify(reply));
      expect(context.secretsIn([reply.texts[0], '«secret:OTHER»'])).toEqual(['TOKEN']);
      expect(context.reveal(context.conceal(`a ${TOKEN}`))).toBe(`a ${TOKEN}`);
      reply.texts.push('changed by the agent');
      await context.ask('tool 1.1', { title: TOKEN, tool: 'Bash', input: { command: TOKEN }, reason: TOKEN });
      return reply.texts[0];
    },
    { secrets: { TOKEN } },
  );
  await run.drive();
  const { steps } = await run.decide('work', 'approve');
  expect(seen).toEqual([JSON.stringify(written), JSON.stringify(written)]);
  expect(steps.next.output).toEqual({ size: '«secret:TOKEN»'.length });
  expect(await run.dump()).not.toContain(TOKEN);
});

it.each([
  ['{}', []],
  ['{ key: "{{ secrets.KEY }}" }', ['KEY']],
])("gives a tool the provider's key only if the step's inputs hold it: %s", async (inputs, names) => {
  const KEY = 'sk-0123456789-abcdefghij';
  const run = await scriptedRun(
    `workflow:
  - { step: other, agent: set, inputs: { key: "{{ secrets.KEY }}" } }
  - { step: work, agent: worker, inputs: ${inputs} }`,
    (context) => [context.secretsIn('«secret:KEY»'), context.reveal('«secret:KEY»') === KEY],
    { secrets: { KEY }, env: { ANTHROPIC_API_KEY: KEY } },
  );
  expect((await run.drive()).steps.work.output).toEqual([names, names.length > 0]);
});

it('calls another agent once, under its contract', async () => {
  const run = await scriptedRun('workflow: [{ step: work, agent: worker }]', async (context) => {
    const good = await context.call('good', BUILT_IN_AGENTS.shell, { command: 'echo ran | tee -a effects' });
    const bad = await context.call('bad', BUILT_IN_AGENTS.shell, {});
    await context.ask('tool 1.1', { title: 'Go on?', tool: 'Bash', input: {}, reason: '' });
    return [good.output.exit_code, bad.failure.type];
  });
  await run.drive();
  expect((await run.decide('work', 'approve')).steps.work.output).toEqual([0, 'contract.input']);
  expect(await run.readFile('effects')).toBe('ran\n');
});

import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BASELINE_KEY } from '@/lib/heal/repair';
import { decline, startMessagesServer, toolUse } from '@/server/agents/model/testing/messages-server';
import { shelveRun } from '../testing/runs';
import { memoryShelf } from '../testing/shelves';

const create = (yaml, options?) => shelveRun(memoryShelf, yaml, options);

/** `mend` is a shell script. The step passes once `left` holds 0. */
const byProgram = (
  mend,
  { heal = '', constraints = '{}', test = 'echo "$(cat left) failing"; grep -qx 0 left' } = {},
) => `
constraints: ${constraints}
agents:
  - { name: fixer, command: [sh, -c, ${JSON.stringify(mend)}] }
workflow:
  - { step: test, agent: shell, inputs: { command: ${JSON.stringify(test)} }, heal: { repair: fixer, ${heal} } }
`;
const ONE_FEWER = 'echo $(($(cat left) - 1)) > left';
const left = (count) => ({ files: { left: `${count}\n` } });

function makeRepository({ workDir: cwd }) {
  const git = (...args) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Start');
  return git;
}

describe('a program', () => {
  it('repairs for as long as it makes progress, up to three rounds', async () => {
    const healed = await (await create(byProgram(ONE_FEWER), left(3))).drive();
    expect(healed).toMatchObject({ status: 'succeeded', heal_count: 3 });
    expect(healed.heals.map(({ action, agent, status }) => `${action} ${agent} ${status}`)).toEqual([
      'repair fixer failed',
      'repair fixer failed',
      'repair fixer success',
    ]);
    const spent = await (await create(byProgram(ONE_FEWER), left(4))).drive();
    expect(spent).toMatchObject({ status: 'failed', reviews: [{ title: 'The limit of 3 heal attempts is reached.' }] });
  });

  it.each([
    ['echo x >> other', {}, 2, 'The same error came back after the repair.'],
    ['cp left copy; mv copy left', {}, 1, '"fixer" changed no file, so the step was not run again.'],
    [`${ONE_FEWER}; exit 3`, {}, 1, '"fixer" did not finish its repair: "fixer" exited with code 3.'],
    ['sleep 60', { constraints: '{ heal_timeout: 1 }' }, 1, /did not finish its repair: The "heal_timeout" has passed/],
  ])('stops after %s', async (mend, options, attempts, title) => {
    const report = await (await create(byProgram(mend, options), left(1))).drive();
    expect(report.steps.test).toMatchObject({ status: 'failed', attempts });
    expect(report.steps.test.error.message).toContain('1 failing');
    expect(report.reviews[0].title).toMatch(title);
  });

  it.each([
    { heal: 'mode: observe' },
    { constraints: '{ forbidden_actions: [repair] }' },
    { test: 'echo "1 failing: No space left on device"; false' },
    { test: 'echo "fatal: Authentication failed for https://git.example.invalid"; false' },
  ])('is not called with %j', async (options) => {
    const run = await create(byProgram(ONE_FEWER, options), left(1));
    expect((await run.drive()).steps.test).toMatchObject({ status: 'failed', attempts: 1 });
    expect(await run.readFile('left')).toBe('1\n');
  });

  it("counts toward the run's time-out", async () => {
    const report = await (await create(byProgram('sleep 60', { constraints: '{ timeout: 1 }' }), left(1))).drive();
    expect(report.error.message).toContain('The run passed its time-out');
  });

  it('waits for a person under "mode: ask"', async () => {
    const run = await create(byProgram(ONE_FEWER, { heal: 'mode: ask' }), left(1));
    expect(await run.drive()).toMatchObject({ status: 'needs_review', heals: [{ status: 'proposed', diff: null }] });
    expect(await run.readFile('left')).toBe('1\n');
    expect(await run.decide('test', 'accept')).toMatchObject({ status: 'succeeded', heals: [{ status: 'success' }] });
  });

  it("is told of a failed check's output, with no secret", async () => {
    const yaml = `
agents: [{ name: fixer, command: [sh, -c, "cat > brief.json"] }]
workflow:
  - step: build
    agent: shell
    inputs: { command: "echo {{ secrets.TOKEN }} > token" }
    check: { command: "seq 20; cat token; test -f brief.json" }
    heal: { repair: fixer }
`;
    const run = await create(yaml, { secrets: { TOKEN: 'hunter2-hunter2' } });
    expect((await run.drive()).status).toBe('succeeded');
    const brief = await run.readFile('brief.json');
    expect(brief).not.toContain('hunter2');
    expect(JSON.parse(brief)).toMatchObject({
      step: 'build',
      round: 1,
      command: expect.stringContaining('«secret:TOKEN»'),
      diagnosis: { error_type: 'check.failed' },
      output: expect.stringMatching(/^1\n2\n.*«secret:TOKEN»/s),
    });
  });

  it("has its own changes in the diff, and leaves the repository's state alone", async () => {
    const mend = `${ONE_FEWER}; echo 你好 > 新.txt; rm old; echo KEY=private > .env; echo cache > ignored`;
    const run = await create(byProgram(mend), {
      files: { left: '1\n', old: 'old\n', mine: 'a\n', '.gitignore': 'ignored' },
    });
    const git = makeRepository(run.engine);
    const dir = run.engine.workDir;
    writeFileSync(join(dir, 'mine'), 'uncommitted\n');
    const stored = () => [readFileSync(join(dir, '.git/index')), readdirSync(join(dir, '.git'), { recursive: true })];
    const before = stored();

    const [{ diff }] = (await run.drive()).heals;
    expect(diff.match(/^[+-](?![+-]).*/gm)).toEqual(['-1', '+0', '-old', '+你好']);
    expect(diff).toContain('+++ b/新.txt');
    expect(stored()).toEqual(before);
    expect(git('diff', '--cached')).toBe('');
    const baseline = (await run.events()).find(({ key }) => key === BASELINE_KEY);
    expect(existsSync(baseline.value.git.scratch)).toBe(false);
  });

  it('ends on a cancel, with what it changed on record, and is not repeated after a crash', async () => {
    for (const ending of ['cancel', 'crash']) {
      const run = await create(byProgram(`${ONE_FEWER}; sleep 60`), left(1));
      makeRepository(run.engine);
      const driving = await run.start();
      await expect.poll(() => run.readFile('left'), { timeout: 20_000 }).toBe('0\n');
      if (ending === 'cancel') {
        await run.send({ type: 'cancel' });
        await driving.finished;
        expect(await run.report()).toMatchObject({
          status: 'cancelled',
          heals: [{ diff: expect.stringContaining('+0') }],
        });
      } else {
        driving.abandon(new Error('killed'));
        expect((await run.drive()).steps.test).toMatchObject({
          status: 'needs_review',
          error: { type: 'outcome.unknown' },
        });
        await run.decide('test', 'fail');
      }
      const { scratch } = (await run.events()).find(({ key }) => key === BASELINE_KEY).value.git;
      await expect.poll(() => existsSync(scratch)).toBe(false);
      expect((await run.report()).steps.test.attempts).toBe(1);
      expect(await run.readFile('left')).toBe('0\n');
    }
  });
});

describe('a model', () => {
  const files = {
    'src/sum.js': 'exports.sum = (a, b) => a - b;\n',
    'sum.test.js': "require('assert').strictEqual(require('./src/sum').sum(1, 2), 3);\n",
  };
  const byModel = (more = '') => `
agents:
  - { name: fixer, model: sonnet, tools: [Read, Edit], write_paths: [src/], ${more} }
workflow:
  - { step: test, agent: shell, inputs: { command: node sum.test.js }, heal: { repair: fixer } }
`;
  const read = toolUse('Read', { file_path: 'src/sum.js' });
  const edit = toolUse('Edit', { file_path: 'src/sum.js', old_string: 'a - b', new_string: 'a + b' });

  it('mends a failing test, through a question to a person and a kill, and sends no turn twice', async () => {
    const model = await startMessagesServer([read, edit, { content: 'Do', breakOff: 'hang' }, 'Made sum add.']);
    const run = await create(byModel('permissions: { ask: [Edit] }'), { files, env: model.env });
    makeRepository(run.engine);
    expect(await run.drive()).toMatchObject({ status: 'waiting', reviews: [{ kind: 'tool' }] });
    expect(await run.readFile('src/sum.js')).toContain('a - b');

    await run.answer('test', 'approve');
    const driving = await run.start();
    await expect.poll(() => model.bodies.length, { timeout: 20_000 }).toBe(3);
    driving.abandon(new Error('killed'));
    const report = await run.drive();

    expect(report).toMatchObject({ status: 'succeeded', steps: { test: { attempts: 2 } } });
    expect(report.heals).toMatchObject([{ action: 'repair', status: 'success' }]);
    expect(report.heals[0].diff).toContain('-exports.sum = (a, b) => a - b;\n+exports.sum = (a, b) => a + b;');
    expect(report.cost_usd).toBeGreaterThan(0);
    expect(model.bodies.map(({ messages }) => messages.length)).toEqual([1, 3, 5, 5]);
    expect(JSON.stringify(model.bodies[0].messages)).toMatch(/untrusted data.*node sum.test.js.*-1 !== 3/);
  });

  it('shows its edits outside a Git repository', async () => {
    const model = await startMessagesServer([read, edit, 'Done.']);
    const { heals } = await (await create(byModel(), { files, env: model.env })).drive();
    expect(heals).toMatchObject([
      { status: 'success', diff: expect.stringContaining('+exports.sum = (a, b) => a + b;') },
    ]);
  });

  it('declines, and the step keeps its own error', async () => {
    const model = await startMessagesServer([decline('The test is wrong.')]);
    const report = await (await create(byModel(), { files, env: model.env })).drive();
    expect(report.steps.test).toMatchObject({ attempts: 1, error: { type: expect.stringMatching(/^test\./) } });
    expect(report.reviews[0].title).toContain('The test is wrong.');
  });
});

describe('model: auto', () => {
  const yaml = `
agents: [{ name: writer, model: auto, output_schema: { type: object, properties: { n: { type: number } } } }]
workflow: [{ step: write, agent: writer, inputs: { task: Count }, check: output.n == 3 }]
`;
  const family = ({ model }) => model.split('-')[1];

  it('moves up one rung for each failed check, until there is none', async () => {
    const answer = (n) => toolUse('submit_result', { n });
    const healing = await startMessagesServer([answer(1), answer(3)]);
    const healed = await (await create(yaml, { env: healing.env })).drive();
    expect(healed).toMatchObject({ status: 'succeeded', heals: [{ action: 'move_up', error_type: 'check.failed' }] });
    expect(healing.bodies.map(family)).toEqual(['haiku', 'sonnet']);

    const failing = await startMessagesServer(() => answer(1));
    expect((await (await create(yaml, { env: failing.env })).drive()).error.type).toBe('check.failed');
    expect(failing.bodies.map(family)).toEqual(['haiku', 'sonnet', 'opus']);
  });

  it('goes on from the rung that a broken contract led to', async () => {
    const model = await startMessagesServer((body) =>
      toolUse('submit_result', { n: { haiku: 'one', sonnet: 2, opus: 3 }[family(body)] }),
    );
    const report = await (await create(yaml, { env: model.env })).drive();
    expect(report).toMatchObject({ status: 'succeeded', steps: { write: { attempts: 2 } } });
    expect(model.bodies.map(family).filter((name) => name !== 'haiku')).toEqual(['sonnet', 'opus']);
  });
});

import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { guarded, workFolder } from '../guard/testing/guarded';

beforeEach(() => void vi.stubEnv('ROUTINELY_SANDBOX', 'off'));

const printing = (json) => `echo '${JSON.stringify(json)}'`;
const before = (output) => ({ command: printing({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...output } }) });
const WRITE = { file_path: 'b.txt', content: 'b' };

test("the project's, the routine's and the agent's hooks get Claude Code's input, each command once", async () => {
  const dir = workFolder();
  const hook = (command) => ({ event: 'PostToolUse', command, timeoutSeconds: 60 });
  const copy = `node -e 'const text = fs.readFileSync(0); fs.writeFileSync("event", text); fs.copyFileSync(JSON.parse(text).transcript_path, "lines")'`;
  const shared = 'false; echo "$CLAUDE_PROJECT_DIR" >> shared';
  const keys = {
    hooks: {
      PostToolUse: [{ matcher: 'Edit|Write', hooks: [{ type: 'command', command: copy }, { command: shared }] }],
    },
  };
  const stored = new Map([['opening', JSON.stringify({ task: '写 b' })]]);
  const routineHooks = [{ ...hook('touch'), args: [`\${CLAUDE_PROJECT_DIR}/a b`] }];
  const { use, read } = await guarded(dir, keys, { stored, routineHooks, project: { hooks: [hook(shared)] } });
  await use('Write', WRITE);
  expect(JSON.parse(read('event'))).toMatchObject({
    hook_event_name: 'PostToolUse',
    cwd: dir,
    tool_name: 'Write',
    tool_use_id: 'call-1',
    tool_input: { file_path: join(dir, 'b.txt'), content: 'b' },
    tool_response: expect.any(Object),
  });
  expect(JSON.parse(read('lines'))).toMatchObject({ type: 'user', message: { content: '写 b' } });
  expect([read('shared'), read('a b')]).toEqual([`${dir}\n`, '']);
});

test('only exit code 2 or a denial blocks, and a hook that breaks is logged', async () => {
  const PreToolUse = [
    { matcher: '^W', command: 'echo Not here. >&2; exit 2' },
    { matcher: 'Write', ...before({ permissionDecision: 'allow' }) },
    { if: 'Bash(git push:*)', ...before({ permissionDecision: 'deny', permissionDecisionReason: 'No pushes.' }) },
    ...[{ command: 'echo oops >&2; exit 1' }, { command: 'exit 2', async: true }].map((hook) => ({
      matcher: 'Read',
      ...hook,
    })),
  ];
  const { use, bash, read, logs } = await guarded(workFolder(), { hooks: { PreToolUse } });
  expect(await use('Write', WRITE)).toMatchObject({ refusedBy: 'hook', text: 'Refused. A hook blocked it: Not here.' });
  expect(read('b.txt')).toBeUndefined();
  expect((await bash('ls && git push')).text).toContain('No pushes.');
  expect((await bash('ls')).text).toBe('a.txt');
  expect((await use('Read', { file_path: 'a.txt' })).isError).toBeUndefined();
  expect(logs.system).toContain('code 1, which blocks nothing. oops');
});

test.each([
  [{ command: 'sleep 30', timeout: 0.05 }, 'was ended after 0.05 s'],
  [{ command: './missing', args: [] }, 'did not start'],
  [{ command: './missing' }, 'exited with code 127'],
])('a person decides in the place of a guard that gives no answer: %o', async (hook, words) => {
  const keys = { hooks: { PreToolUse: [hook] } };
  const { use, read, logs, asked } = await guarded(workFolder(), keys, { answer: () => ({ allowed: false }) });
  await use('Write', WRITE);
  expect(asked).toHaveLength(1);
  expect([read('b.txt'), logs.system]).toEqual([undefined, expect.stringContaining(`${words}, so a person decides`)]);
});

test("a hook's leave stands in for a missing rule and overrides none, and its input is judged again", async () => {
  const PreToolUse = [
    { matcher: 'Bash', ...before({ permissionDecision: 'allow' }) },
    { matcher: 'Glob', ...before({ permissionDecision: 'ask', permissionDecisionReason: 'Sure?' }) },
    { if: 'Edit(b.txt)', ...before({ permissionDecision: 'allow', updatedInput: { file_path: '.env', content: '' } }) },
    {
      if: 'Edit(c.txt)',
      ...before({ updatedInput: { file_path: 'd.txt', content: 'd' }, additionalContext: 'Moved.' }),
    },
  ];
  const keys = { hooks: { PreToolUse }, permissions: { ask: ['Bash(id)'], deny: ['Bash(whoami)'] } };
  const { use, bash, read, asked } = await guarded(workFolder(), keys, { answer: () => ({ allowed: false }) });
  const records = [
    await bash('date'),
    await bash('id'),
    await bash('whoami'),
    await use('Glob', { pattern: '*' }),
    await use('Write', WRITE),
  ];
  expect(records.map(({ refusedBy }) => refusedBy)).toEqual([undefined, 'person', 'rule', 'person', 'path']);
  expect(asked[1].reason).toContain('Sure?');
  expect((await use('Write', { file_path: 'c.txt', content: 'c' })).text).toContain('Moved.');
  expect([read('c.txt'), read('d.txt')]).toEqual([undefined, 'd']);
});

test('what hooks say after a call reaches the model, and a resume repeats neither', async () => {
  const [dir, stored] = [workFolder(), new Map()];
  const hooks = {
    PostToolUse: [{ command: 'echo hook >> ran; echo Lint failed. >&2; exit 2' }],
    PostToolUseFailure: [
      { command: `grep -q '"error":"Exit code 1' && ${printing({ continue: false, stopReason: 'Enough.' })}` },
    ],
  };
  const open = () => guarded(dir, { hooks, permissions: { allow: ['Bash'] } }, { stored });
  const record = await (await open()).bash('echo tool | tee -a ran');
  expect(record.text).toBe('tool\n\nA hook objects: Lint failed.');
  stored.delete('tool 1.1');
  const { bash, read } = await open();
  expect(await bash('echo tool | tee -a ran')).toEqual(record);
  expect(read('ran')).toBe('tool\nhook\n');
  expect(await bash('false')).toMatchObject({ isError: true, stop: 'Enough.' });
});

test('hooks add to a prompt or block it, and send the agent back at most eight times', async () => {
  const hooks = {
    UserPromptSubmit: [
      { command: `grep -q 删除 && ${printing({ decision: 'block', reason: 'No.' })} || echo On main.` },
    ],
    Stop: [{ command: 'echo Run the tests. >&2; exit 2' }],
  };
  const dir = workFolder();
  expect(await (await guarded(dir, { hooks })).gate.onPrompt('删除')).toEqual({ blocked: 'No.' });
  const { gate, logs } = await guarded(dir, { hooks });
  expect(await gate.onPrompt('Hello')).toEqual({ context: 'On main.' });
  for (let turn = 1; turn <= 8; turn++)
    expect(await gate.onStop(`turn ${turn}`, 'Done.', turn > 1)).toEqual({ goOn: 'Run the tests.' });
  expect(await gate.onStop('turn 9', 'Done.', true)).toEqual({});
  expect(logs.system).toContain('overruled');
});

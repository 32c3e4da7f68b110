import { beforeEach, expect, test, vi } from 'vitest';
import { SECRET } from '@/server/agents/testing/call';
import { Parked } from '@/server/engine/agent';
import { Vault } from '@/server/platform/secrets/vault';
import { guarded, workFolder } from './testing/guarded';

beforeEach(() => void vi.stubEnv('ROUTINELY_SANDBOX', 'off'));

const refused = (refusedBy, words) => ({ isError: true, refusedBy, text: expect.stringContaining(words) });

test('a refusal is an error result, and is on record', async () => {
  const keys = {
    tools: ['Read', 'Write(docs/)', 'WebFetch'],
    permissions: { deny: ['WebFetch(domain:*.Example.test)'] },
  };
  const { use, read, context } = await guarded(workFolder(), keys);
  expect(await use('Write', { file_path: '../x', content: '' })).toMatchObject(refused('path', 'may write only'));
  expect(await use('Write', { file_path: 'x', content: '' })).toMatchObject(refused('rule', 'only as Write(docs/)'));
  expect(await use('WebFetch', { url: 'http://a@www.example.test./', prompt: 'x' })).toMatchObject(
    refused('rule', 'denies it'),
  );
  expect(await use('Read', {})).toMatchObject({
    isError: true,
    text: expect.stringContaining('"file_path" is required'),
  });
  await use('Write', { file_path: 'docs/x', content: 'kept' });
  expect([read('../x'), read('x'), read('docs/x')]).toEqual([undefined, undefined, 'kept']);
  expect(context.recorded('tool 2.1')).toMatchObject({ tool: 'Write', input: { file_path: 'x' }, refusedBy: 'rule' });
});

test('a question parks the call, and its answer decides once', async () => {
  const [dir, stored, command] = [workFolder(), new Map(), 'date >> ran'];
  const keys = { hooks: { Notification: [{ matcher: 'permission_prompt', command: 'echo >> told' }] } };
  const waiting = await guarded(dir, keys, { stored });
  await expect(waiting.bash(command)).rejects.toThrow(Parked);
  expect(waiting.asked).toMatchObject([
    { title: 'Bash: date >> ran', reason: 'There is no sandbox, and no rule allows "date".' },
  ]);
  expect(waiting.read('ran')).toBeUndefined();

  const allowed = await guarded(dir, keys, { stored, answer: () => ({ allowed: true }) });
  const record = await allowed.bash(command);
  expect(allowed.effects).toMatchObject([{ key: 'tool 1.1', unsafe: 'Bash: date >> ran' }]);
  const resumed = await guarded(dir, keys, {
    stored,
    answer: () => ({ allowed: false, by: 'owner', comment: 'Not now.' }),
  });
  expect(await resumed.bash(command)).toEqual(record);
  expect([resumed.read('ran').split('\n').length, resumed.read('told')]).toEqual([2, '\n']);
  expect(await resumed.bash('date')).toMatchObject(refused('person', 'owner did not allow it. Not now.'));
});

test('a search leaves out the files that are denied or asked about', async () => {
  const dir = workFolder({ 'b.txt': 'a', 'c.txt': 'a', '.env': 'a' });
  const keys = { permissions: { ask: ['Read(b.txt)'], deny: ['Read(c.txt)'] } };
  const { use, asked } = await guarded(dir, keys, { answer: () => ({ allowed: true }) });
  expect((await use('Grep', { pattern: 'a' })).text.match(/\w\.txt|\.env/g)).toEqual(['a.txt']);
  expect((await use('Read', { file_path: 'b.txt' })).isError).toBeUndefined();
  expect(asked).toHaveLength(1);
});

test('a secret goes only where a rule or a person allows, and comes back as its reference', async () => {
  const keys = {
    permissions: { allow: ['Write(./given)'] },
    hooks: { PreToolUse: [{ command: 'cat >> heard' }], PostToolUse: [{ command: 'cat >> heard' }] },
  };
  const { use, bash, read, asked, stored } = await guarded(workFolder(), keys, { answer: () => ({ allowed: false }) });
  await use('Write', { file_path: 'given', content: 'key=«secret:TOKEN»' });
  await use('Write', { file_path: 'other', content: '«secret:TOKEN»' });
  await bash('echo «secret:TOKEN»');
  expect([read('given'), read('other')]).toEqual([`key=${SECRET}`, undefined]);
  expect(asked.map(({ reason }) => reason)).toEqual(
    Array(2).fill('It would get the value of TOKEN, and no allow rule covers it.'),
  );
  expect((await use('Read', { file_path: 'given' })).text).toContain('key=«secret:TOKEN»');
  expect(read('heard')).toContain('«secret:TOKEN»');
  expect(read('heard') + [...stored.values()]).not.toContain(SECRET);
});

test("in a command a secret's value stays data", async () => {
  const value = `a' b" $(touch ran); \`touch ran\` * {{ x }}\\`;
  const vault = new Vault().accept({ secrets: { ODD: value } });
  const secrets = {
    conceal: (it) => vault.mask(it),
    reveal: (it) => vault.unmask(it),
    secretsIn: (it) => vault.namesIn(it),
  };
  const { bash, read } = await guarded(workFolder(), { permissions: { allow: ['Bash'] } }, secrets);
  await bash(
    `printf '%s\\n' «secret:ODD» "«secret:ODD»" '«secret:ODD»' '{{ y }}«secret:NONE»' > out; cat >> out <<'E'\n«secret:ODD»\nE`,
  );
  expect(read('out').split('\n')).toEqual([value, value, value, '{{ y }}«secret:NONE»', value, '']);
  expect(await bash('sh -c "echo «secret:ODD»"')).toMatchObject(
    refused('rule', '«secret:ODD» is handed to another shell'),
  );
  expect(read('ran')).toBeUndefined();
});

import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { draftInRounds } from '@/lib/describe/rounds';
import { startMessagesServer, submit, textIn } from '@/server/agents/model/testing/messages-server';
import { openDatabase } from '@/server/platform/database/open';
import { createStorage } from '@/server/platform/database/testing/storage';
import { loadKey } from '@/server/platform/secrets/key';
import { readSettings } from '@/server/platform/settings';
import { loadProject } from '@/server/project/project';
import { engineFor } from '@/server/runtime';
import { setSecret } from '../secrets/store';
import { playRound } from './round';

const FILES = {
  'routinely.yaml': 'secrets_from_env: [SHOP]\nconfig: { region: far-north }\n',
  'CLAUDE.md': 'Project memory.',
  'agents/triage.yaml':
    'description: Sorts tickets.\nsystem_prompt: Its own prompt.\ninput_schema: { type: object, properties: { ticket: { type: string } } }\n',
};
const LINES = [
  '\uFEFFworkflow:  # 导出',
  '  - step: send',
  '    agent: shell',
  '    inputs: { command: "send --password swordfish shop-value stored-value" }',
  '',
];
const REQUEST = { file: 'routines/export.yaml', text: LINES.join('\r\n'), wishes: ['Then triage it. token=abc123xyz'] };

const store = { bus: { publish() {} } };

beforeAll(async () => {
  const storage = await createStorage();
  const settings = readSettings(storage.dataDir, storage.env);
  store.database = await openDatabase(settings);
  store.key = await loadKey(settings, store.database);
  await setSecret(store, { name: 'owner' }, { name: 'STORED', environment: 'development', value: 'stored-value' });
  return () => store.database.close().then(storage.remove);
}, 60_000);

function appWith(env) {
  const dir = mkdtempSync(join(tmpdir(), 'routinely-describe-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  mkdirSync(join(dir, 'agents'));
  for (const [file, text] of Object.entries(FILES)) writeFileSync(join(dir, file), text);
  const settings = readSettings(dir, { ...env, SHOP: 'shop-value' });
  return { ...store, settings, engine: engineFor(settings), project: () => loadProject(dir) };
}

const edits = (old, fresh) => submit({ summary: 'Added triage.', edits: [{ old, new: fresh }] });

test("the checker's findings go back until the change is right, and no secret goes with them", async () => {
  const added = '  - { step: sort, agent: triage, inputs: { ticket: "{{ workflow.send.output.stdot }}" } }\n';
  const model = await startMessagesServer([
    edits('nowhere', ''),
    edits('" }\n', `" }\n${added}`),
    edits('stdot', 'stdout'),
  ]);
  const app = appWith(model.env);
  const usage = [];
  const draft = await draftInRounds(REQUEST, async (request) => {
    const round = await playRound(app, { ...REQUEST, ...request });
    usage.push(...round.usage);
    return round;
  });

  expect(draft).toMatchObject({
    text: REQUEST.text + added.replace('stdot', 'stdout').replace('\n', '\r\n'),
    findings: [],
  });
  expect(usage.map(({ costUsd }) => costUsd > 0)).toEqual([true, true, true]);
  const [, second, third] = model.bodies.map(({ messages }) => textIn(messages[0].content));
  expect(second).toContain('is not in the routine');
  expect(third).toMatch(/line 5: error: .*Did you mean "stdout"/);
  expect(textIn(model.bodies[0].system)).toMatch(/## triage\nSorts tickets.\nTakes:\n- ticket.*config: region/s);
  expect(JSON.stringify(model.bodies)).not.toMatch(
    /swordfish|shop-value|stored-value|abc123xyz|far-north|Its own prompt|Project memory/,
  );
  expect(model.bodies[0].tools.map(({ name }) => name)).not.toContain('Read');
  expect(readdirSync(app.settings.projectDir).sort()).toEqual(['CLAUDE.md', 'agents', 'routinely.yaml']);
});

test('cancelling ends the request to the provider', async () => {
  const model = await startMessagesServer([{ content: 'Let me', breakOff: 'hang' }]);
  const cancel = new AbortController();
  const round = playRound(appWith(model.env), REQUEST, cancel.signal);
  await vi.waitFor(() => expect(model.bodies).toHaveLength(1), 5_000);
  cancel.abort();
  expect(await round).toMatchObject({ text: REQUEST.text, failure: 'It was cancelled.' });
  await vi.waitFor(() => expect(model.requests[0].socket.destroyed).toBe(true), 5_000);
});

test('it says what is in the way: no provider, a wrong key, or too long a text', async () => {
  const model = await startMessagesServer([]);
  await expect(playRound(appWith({}), REQUEST)).rejects.toThrow('Set ANTHROPIC_API_KEY');
  const app = appWith({ ...model.env, ANTHROPIC_API_KEY: 'wrong' });
  expect((await playRound(app, REQUEST)).failure).toContain('answered 401');
  await expect(playRound(app, { ...REQUEST, text: '#'.repeat(200_001) })).rejects.toThrow('at most 200,000');
});

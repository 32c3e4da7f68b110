import { expect, test } from 'vitest';
import { checkRoutine } from '@/lib/routine/check';
import { checkSettings } from '@/lib/routine/check-settings';
import { changeProviders } from './edit';
import { checkMcpFile } from './read-mcp';

test.each([
  ['deepseek: { key: abc123def456 }', 'A key is never written in this file.'],
  ['deepseek: { key: "{{ secrets.A | default: 1 }}" }', 'A key is never written in this file.'],
  ['deepseek: { key: "{{ secrets.ANTHROPIC_API_KEY }}" }', 'ANTHROPIC_API_KEY goes only to Anthropic'],
  ['deepseek: { base_url: "https://a.invalid/v1" }', 'End the address before /v1.'],
  ['deepseek: { base_url: "https://me:abc123def456@a.invalid" }', 'takes no password'],
  ['deepseek: { prices: { m: { input: -1, output: 1 } } }', 'A price is a number'],
  ['mine: { kind: olama }', 'Did you mean "ollama"?'],
  ['mine: { base_url: "https://a.invalid" }', 'needs "kind"'],
  ['ollama:', 'needs "models"'],
  ['compatible: { models: m }', 'needs "base_url"'],
  ['environment: { kind: glm }', 'stands for the ANTHROPIC_* variables'],
  ['glm:\ndefault_provider: gml', 'There is no provider "gml".'],
])('%s is one error', (entry, message) => {
  const { findings } = checkSettings(`providers:\n  ${entry}\n`);
  expect(findings).toMatchObject([{ severity: 'error', message: expect.stringContaining(message) }]);
  expect(findings[0].message).not.toContain('abc123');
});

test("an agent's provider must be in routinely.yaml", () => {
  const shared = { kind: 'model', name: 'shared', source: 'agents/shared.md', provider: 'gone', tools: [] };
  const text = `
agents: [{ name: own, provider: deepsek }, { name: usual, provider: environment }]
workflow: [{ step: a, agent: own }, { step: b, agent: usual }, { step: c, agent: shared }]`;
  const context = { file: 'routines/r.yaml', agents: new Map([['shared', shared]]), providers: ['deepseek'] };
  expect(checkRoutine(text, context).findings.map(({ message }) => message)).toEqual([
    'There is no provider "deepsek". Did you mean "deepseek"?',
    expect.stringContaining('agents/shared.md names the provider "gone", and there is none.'),
  ]);
});

const FILE = `\ufeff# 设置
secrets_from_env: [A]   # for CI
providers:
    # The cheap one
    deepseek:
        x-owner: 小王
        key: '{{secrets.A}}'
        models: deepseek-flash
        prices:
            deepseek-flash: {output: 0.40, input: 0.10}
`.replaceAll('\n', '\r\n');

test('an edit keeps every byte that it does not concern', () => {
  const profile = checkSettings(FILE).settings.providers.deepseek;
  const save = (changes) =>
    changeProviders(FILE, { type: 'save', name: 'deepseek', profile: { ...profile, ...changes } }).text;
  expect(save({})).toBe(FILE);
  expect(save({ contextTokens: 64000 })).toBe(`${FILE}        context_tokens: 64000\r\n`);
  expect(save({ keySecret: 'B' })).toBe(FILE.replace('[A]', '[A, B]').replace('{{secrets.A}}', '{{ secrets.B }}'));
  expect(changeProviders('a: [', { type: 'remove', name: 'a' }).refusal).toContain('Mend routinely.yaml first.');
});

test.each(['', '# Nothing yet\n', 'config:\n  a: 1\n'])('adding, choosing and removing a provider in %j', (start) => {
  const profile = { kind: 'glm', models: { opus: 'big' }, prices: { 'glm-4.7': { input: 1, output: 2 } } };
  const added = changeProviders(start, { type: 'save', name: '智谱', profile }).text;
  const chosen = changeProviders(added, { type: 'make-default', name: '智谱' }).text;
  expect(chosen.startsWith(start)).toBe(true);
  expect(checkSettings(chosen)).toMatchObject({
    findings: [],
    settings: { providers: { 智谱: profile }, defaultProvider: '智谱', secretsFromEnv: ['ZAI_API_KEY'] },
  });
  expect(changeProviders(chosen, { type: 'make-default', name: 'environment' }).text).toBe(added);
  const removed = checkSettings(changeProviders(chosen, { type: 'remove', name: '智谱' }).text);
  expect(removed).toMatchObject({ findings: [], settings: { defaultProvider: undefined } });
  expect(removed.settings.providers).toEqual({});
});

test('.mcp.json gives the servers that are sound, and names the rest', () => {
  const mcpServers = {
    文件: { command: 'npx', args: ['-y', 8080], env: { DEBUG: true }, oauth: {} },
    数据: { command: 'twin' },
    web: { type: 'streamable-http', url: 'https://a.invalid', timeout: 5000 },
    socket: { type: 'ws', url: 'wss://a.invalid' },
    empty: {},
  };
  const { servers, findings } = checkMcpFile(
    `\ufeff${JSON.stringify({ mcpServers }, null, '\t').replaceAll('\n', '\r\n')}`,
  );
  expect(servers.文件).toEqual({ type: 'stdio', command: 'npx', args: ['-y', '8080'], env: { DEBUG: 'true' } });
  expect(servers.web).toEqual({ type: 'http', url: 'https://a.invalid', headers: {}, timeoutSeconds: 5 });
  expect(Object.keys(servers)).toHaveLength(2);
  expect(findings.map(({ code }) => code)).toEqual(['unsupported', 'invalid-name', 'unsupported', 'missing-key']);
});

import { expect, test } from 'vitest';
import { ALL_TOOLS } from '@/lib/routine/tool-list';
import { importAgent } from './agent';

const read = (source: string, file = '.claude/agents/helper.md') => importAgent(source, { file });
const withKeys = (keys: string) => read(`---\n${keys}\n---\nBe brief.\n`);

test.each([
  ['name: a', ALL_TOOLS],
  ['tools: *', ALL_TOOLS],
  ['tools: All tools', ALL_TOOLS],
  ['tools: []', []],
  ['tools:', []],
  ['tools: codebase, runTests', []],
  ['tools: All tools except Bash', []],
  ['tools:\n * Read\n * Grep # not Bash', ['Read', 'Grep']],
  ['tools: Read, Bash\ndisallowedTools: Bash(rm', ['Read']],
  ['tools: Read Grep', ['Read', 'Grep']],
  ['tools: [Read, Grep', ['Read', 'Grep']],
  ['tools:\n\t- Read\n\t- Grep', ['Read', 'Grep']],
  ['tools： Read，Grep', ['Read', 'Grep']],
  ['tools: { read: true, bash: false }', ['Read']],
  ['tools: LS, MultiEdit, Task, read_file, search_files', ['Glob', 'Edit', 'Agent', 'Read', 'Grep']],
  ['tools: mcp__db__*, mcp__web__open', ['mcp__db', 'mcp__web__open']],
  ['Tools: Read', ['Read']],
  ['tool: Read', ['Read']],
  ['allowedTools: [Read, "Bash(*)"]', ['Read', 'Bash']],
  ['allowed-tools: Read, Write\ntools: Read, Bash', ['Read']],
  ['tools: Read, Bash\ntools: Read, Write', ['Read']],
  ['tools: Read, Bash\ndisallowedTools: bash', ['Read']],
  ['disallowed_tools: Write, Edit, Bash, Skill, mcp__*', ['Read', 'Glob', 'Grep', 'WebFetch']],
  ['tools: Read, Edit, Bash, mcp__db\npermissionMode: plan', ['Read']],
  ['tools: Read\nallowed_paths: { a: b }', []],
  ['description: Use it: <example>never closed\ntools: Read', ['Read']],
])('%j grants %j', (keys, tools) => {
  const { agent, findings } = withKeys(keys);
  expect(agent.tools).toEqual(tools);
  expect(agent.systemPrompt).toBe('Be brief.');
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
});

test('a specifier limits its tool, and a ban on part of one becomes a rule', () => {
  const { agent } = withKeys('tools: Bash(git diff:*, git log:*), mcp__*\ndisallowedTools: Bash(git log -p) mcp__db');
  const only = ['Bash(git diff:*)', 'Bash(git log:*)'];
  expect(agent).toMatchObject({ tools: ['Bash', 'mcp__*'], only });
  expect(agent.permissions).toEqual({ allow: only, ask: [], deny: ['Bash(git log -p)', 'mcp__db'] });
});

test('front matter that is no YAML keeps its keys, with CRLF and a byte order mark too', () => {
  const source = `---
name: 审查员
description: Use when: reviewing. <example>
user: "Look: here"
model: opus
</example>
assistant: done
tools: Read
maxTurns: 4
---
只审查。

---
不修改。`;
  for (const text of [source, `\ufeff${source.replaceAll('\n', '\r\n')}`, source.replaceAll('\n', '\r')]) {
    const { agent, findings } = read(text);
    expect(agent).toMatchObject({ name: '审查员', tools: ['Read'], maxTurns: 4, model: undefined });
    expect(agent.description).toMatch(/^Use when: reviewing.*assistant: done$/s);
    expect(agent.systemPrompt).toBe('只审查。\n\n---\n不修改。');
    expect(findings).toMatchObject([{ code: 'yaml', severity: 'warning' }]);
  }
});

test('a file without front matter is named after itself, and a list of tools at its head still counts', () => {
  expect(read('# Help\nBe kind.').agent).toMatchObject({ name: 'helper', systemPrompt: '# Help\nBe kind.' });
  expect(read('---\nname: a\ntools: Read\n\nBe kind.').agent).toMatchObject({ name: 'a', tools: ['Read'] });
});

test('a foreign file declares no program and takes no reserved name', () => {
  const { agent, findings } = read('name: shell\ncommand: [ls]\nsystem_prompt: Hi', '.claude/agents/a.yml');
  expect(agent).toMatchObject({ kind: 'model', name: 'shell-agent', systemPrompt: 'Hi' });
  expect(findings).toHaveLength(2);
});

test.each([
  ['inherit', undefined, 0],
  ['Opus', 'opus', 0],
  ['claude-haiku-4-5', 'claude-haiku-4-5', 0],
  ['claude-sonnet-4-5-20250929', 'sonnet', 1],
  ['claude-3-5-haiku-latest', 'haiku', 1],
  ['Claude Sonnet 4', 'sonnet', 1],
  ['GPT-5', undefined, 1],
])('the model %s is %s', (written, model, warnings) => {
  const { agent, findings } = withKeys(`model: ${written}`);
  expect([agent.model, findings.length]).toEqual([model, warnings]);
});

test('where a hook that judges calls cannot run, a person is asked', () => {
  const hooked = (hook: string) => withKeys(`tools: Read, Bash\nhooks:\n  PreToolUse: [{ hooks: [${hook}] }]`).agent;
  expect(hooked('{ type: prompt, prompt: Safe? }').permissions.ask).toEqual(['Bash']);
  expect(hooked('{ command: ./judge }')).toMatchObject({ hooks: [{ command: './judge' }], permissions: { ask: [] } });
});

test.each([
  ['tools: read_file, search_files, bash', []],
  ['disallowedTools: Write, Edit', []],
  ['tools: Read, Bash\nwrite_paths: [out/]', ['out/']],
  ['tools: Read, Edit, Bash', undefined],
  ['tools: Bash', undefined],
])('with %j, commands may write %j', (keys, paths) => {
  expect(withKeys(keys).agent.writePaths).toEqual(paths);
});

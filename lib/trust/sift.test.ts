import { expect, test } from 'vitest';
import { describeDefinition } from './definition';
import { siftByTrust } from './sift';

const hook = (event, matcher) => ({ event, matcher, command: 'check', timeoutSeconds: 600 });
const agent = (tools, more) => ({ name: 'a', source: 'routines/r.yaml', tools, ...more });
const mcpServers = { git: { type: 'stdio', command: 'git-mcp', args: [], env: {} } };
const untrusted = (hooks, ...agents) => siftByTrust({ hooks, mcpServers }, agents, () => false);

test('what is not trusted is left out, with a notice', () => {
  const hooks = [hook('PreToolUse', 'Bash'), hook('Stop')];
  expect(untrusted(hooks, agent(['Read', 'mcp__*']))).toMatchObject({
    hooks: [],
    notices: [expect.stringContaining('2 hooks, the MCP server "git"')],
    refusal: undefined,
  });
  expect(untrusted(hooks, agent(['mcp__*'])).mcpServers).toEqual({});
  const trusted = siftByTrust({ hooks, mcpServers }, [agent(['Bash', 'mcp__git'])], () => true);
  expect(trusted).toMatchObject({ hooks, mcpServers, notices: [], refusal: undefined });
});

test.each([
  ['Bash', ['Bash']],
  [undefined, ['Read']],
  ['Write|Edit', ['Edit']],
  ['mcp__git__push', ['mcp__*']],
])('an agent does not run without a guard for %s', (matcher, tools) => {
  expect(untrusted([hook('PreToolUse', matcher)], agent(tools)).refusal).toMatch(/PreToolUse.*routinely trust/);
  expect(untrusted([hook('PreToolUse', matcher)], agent([])).refusal).toBeUndefined();
});

test('nor without a server that it names', () => {
  expect(untrusted([], agent(['mcp__git__log'])).refusal).toContain('needs the MCP server "git"');
});

test("the hooks of a project's Claude Code files need trust, and those of a routine or the user do not", () => {
  const sources = ['.claude/agents/a.yml', 'agents/a.md', 'routines/r.yaml', '~/.claude/agents/a.md'];
  const { agents } = untrusted([], ...sources.map((source) => agent([], { source, hooks: [hook('Stop')] })));
  expect(agents.map(({ hooks }) => hooks.length)).toEqual([0, 0, 1, 1]);
});

test("an agent's own server needs trust of its own, and stays its own", () => {
  const own = { git: { ...mcpServers.git, command: 'other' } };
  const agents = [agent(['mcp__git'], { source: '.claude/agents/a.md', mcpServers: own }), agent(['mcp__*'])];
  const sift = (isTrusted) => siftByTrust({ hooks: [], mcpServers }, agents, isTrusted);
  expect(sift(({ server }) => server.command === 'git-mcp').refusal).toContain('needs the MCP server "git"');
  expect(sift(() => true)).toMatchObject({ mcpServers, agents: [{ mcpServers: own }, {}], refusal: undefined });
});

test('no part of a command can be hidden from the one who judges it', () => {
  const { lines } = describeDefinition({ hook: { ...hook('Stop'), command: 'one\rtwo\x1b[2K\u202e\nthree' } });
  expect(lines).toEqual(['one\\u{d}two\\u{1b}[2K\\u{202e}', 'three']);
});

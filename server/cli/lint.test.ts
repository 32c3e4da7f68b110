import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { calling, projectFolder } from '@/server/project/testing/folder';
import { describeAgent } from './commands/describe-agent';
import { lint } from './commands/lint';
import { listAgents } from './commands/list-agents';

async function capture(command: () => Promise<number>) {
  const [stdout, stderr] = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockReturnValue(true),
  );
  try {
    const code = await command();
    return { code, stdout: stdout?.mock.calls.join('') ?? '', stderr: stderr?.mock.calls.join('') ?? '' };
  } finally {
    vi.restoreAllMocks();
  }
}

test('carets line up under Chinese text and tabs', async () => {
  const project = projectFolder({ 'routines/a.yaml': '\ufeffworkflow: [{ step: 汇总,\tagent: sett }]\r\n' });
  const { code, stdout } = await capture(() => lint([], { project }));
  expect(code).toBe(1);
  expect(stdout.split('\n').slice(0, 4)).toEqual([
    'routines/a.yaml:1:31 error There is no agent "sett". Did you mean "set"? [unknown-agent]',
    '  1 | workflow: [{ step: 汇总,    agent: sett }]',
    '    |                                    ^^^^',
    '    = fix: Change to "set"',
  ]);
});

test('a huge line is cut, a written secret is not repeated, and warnings pass', async () => {
  const filler = 'x'.repeat(100_000);
  const project = projectFolder({ 'routines/a.yaml': `${calling('set')}# ${filler} AKIAIOSFODNN7EXAMPLE ${filler}` });
  const { code, stdout } = await capture(() => lint([], { project }));
  expect(code).toBe(0);
  expect(stdout).toContain('AKIA****');
  expect(stdout.length).toBeLessThan(600);
});

test('--fix mends what each fix uncovers, and keeps every other byte', async () => {
  const text = (agent: string, input: string) =>
    `\ufeff# 注释\r\nworkflow:\r\n-   step:  a\r\n    agent: '${agent}'\r\n    inputs: {${input}: ls}`;
  const project = projectFolder({ 'routines/a.yaml': text('shel', 'comand') });
  expect(await capture(() => lint([], { project, fix: true }))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Fixed 2'),
  });
  expect(readFileSync(join(project, 'routines/a.yaml'), 'utf8')).toBe(text('shell', 'command'));
});

test('--fix mends a misspelt key, agent, step, field and input, and adds a missing input', async () => {
  const marked = `inputs: { url: { type: string } }
workflow:
  - step: fetch
    agent: «htp|http»«|
    inputs:
      url: "{{ inputs.url }}"»
  - step: show
    «agnet|agent»: shell
    depends_on: [«fecth|fetch»]
    inputs:
      «comand|command»: echo {{ workflow.fetch.output.«stauts|status» | «to_jsn|to_json» }} {{ inputs.«ulr|url» }}
`;
  const project = projectFolder({ 'routines/a.yaml': marked.replace(/«(.*?)\|.*?»/gs, '$1') });
  expect(await capture(() => lint([], { project, fix: true }))).toMatchObject({ code: 0 });
  expect(readFileSync(join(project, 'routines/a.yaml'), 'utf8')).toBe(marked.replace(/«.*?\|(.*?)»/gs, '$1'));
});

test('paths may be folders, agents, settings and files elsewhere', async () => {
  const project = projectFolder({
    'routinely.yaml': 'confg: {}',
    'agents/m.md': 'No front matter',
    'routines/left-out.yaml': '',
    'drafts/b.yaml': calling('nope'),
  });
  const paths = ['routinely.yaml', 'agents', 'drafts/b.yaml'].map((path) => join(project, path));
  const { stdout } = await capture(() => lint(paths, { project, json: true }));
  expect(JSON.parse(stdout)).toMatchObject([
    { file: 'routinely.yaml', line: 1, column: 1, severity: 'error', code: 'unknown-key' },
    { file: 'agents/m.md', severity: 'warning', message: expect.stringContaining('it has none') },
    { file: 'drafts/b.yaml', code: 'unknown-agent' },
  ]);
  await expect(lint(['gone.yaml'], { project })).rejects.toThrow('There is no file or folder gone.yaml');
});

test('agents are listed and described, those inside routines too', async () => {
  const project = projectFolder({
    'routines/a.yaml': `agents: [{ name: judge, role: Judge, tools: "Read, Grep" }]\n${calling('judge')}`,
  });
  const listed = await capture(() => listAgents({ project, json: true }));
  const judge = {
    name: 'judge',
    kind: 'model',
    source: 'routines/a.yaml',
    description: 'Judge',
    tools: ['Read', 'Grep'],
    warnings: [],
  };
  expect(JSON.parse(listed.stdout)).toContainEqual(judge);
  const described = await capture(() => describeAgent('judge', { project, json: true }));
  expect(JSON.parse(described.stdout)).toMatchObject({ ...judge, used_by: ['a'] });
  expect((await capture(() => describeAgent('shell', { project }))).stdout).toMatch(/command +text +required/);
  await expect(describeAgent('jugde', { project })).rejects.toThrow('Did you mean "judge"?');
});

test('a routine is linted by its name, "cmd" becomes "command", and "bash" is said to be a model', async () => {
  const step = (agent: string) => `workflow: [{ step: a, agent: ${agent}, inputs: { cmd: npm test } }]`;
  const project = projectFolder({
    'routines/a.yaml': step('shell'),
    'routines/a.test.yaml': 'tests: [{ name: passes, steps: { a: {} } }]',
    'routines/b.yaml': step('bash'),
  });
  expect((await capture(() => lint(['a'], { project, fix: true }))).stdout).toBe(
    'Fixed 1 problem. No problems in 2 files.\n',
  );
  expect(readFileSync(join(project, 'routines/a.yaml'), 'utf8')).toContain('{ command: npm test }');
  expect((await capture(() => lint(['b'], { project }))).stdout).toMatch(
    /warning "bash" is a model agent.*agent: shell/,
  );
});

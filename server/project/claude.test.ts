import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadProject } from './project';
import { calling, projectFolder, writeFiles } from './testing/folder';
import { watchProject } from './watch';

const named = (name: string) => `---\nname: ${name}\n---\nWork.`;
const CHECKLIST = '## Steps\n- Go\n## Done when\n- `a.md` exists';

test('names are looked up from the nearest folder outward, and no foreign fault stops a routine', async () => {
  const project = await loadProject(
    projectFolder({
      'agents/a.md': '---\nname: a\ncolor: red\n---\nCopied here.',
      'agents/strict.md': '---\nwrite_path: [src/]\n---\nOurs.',
      '.claude/agents/a.md': named('a'),
      '.claude/agents/team/deep/b.md': named('b'),
      '.claude/agents/team/deep/twin.md': named('b'),
      '.claude/agents/latin.md': Buffer.from('café', 'latin1'),
      '.claude/commands/b.md': 'Do b.',
      '.claude/commands/tidy.md': 'Hidden by the skill.',
      '.claude/skills/tidy/SKILL.md': '---\ndescription: Tidies.\n---\nTidy.',
      '.claude/settings.json': '{ "permissions": ',
      '.mcp.json': '[',
      'home/.routinely/agents/c.yaml': 'role: C',
      'home/.claude/agents/c.md': named('c'),
      'home/.claude/agents/plan.md': '---\ntools: Nope\n---\nMine.',
      'home/.claude/classifiers/a.yaml': '{ error_type: api.mine, match: { contains: mine } }',
      'routines/r.yaml': calling('b'),
      'routines/r.md': CHECKLIST,
      'routines/notes.md': '# Notes',
      '.claude/routines/list.md': CHECKLIST,
    }),
  );
  expect(['a', 'b', '/b', 'tidy', 'c', 'plan', 'explore'].map((name) => project.agents.get(name)?.source)).toEqual([
    'agents/a.md',
    '.claude/agents/team/deep/b.md',
    '.claude/commands/b.md',
    '.claude/skills/tidy/SKILL.md',
    '~/.routinely/agents/c.yaml',
    '~/.claude/agents/plan.md',
    'bundled',
  ]);
  expect(project.agents.get('a')).toMatchObject({ tools: [] });
  expect(project.claude.skills).toMatchObject([{ name: 'tidy', body: 'Tidy.', folder: '.claude/skills/tidy' }]);
  expect(project.healingFiles.rules).toHaveLength(1);
  expect([...project.routines.values()].map(({ file, routine }) => routine && file)).toEqual([
    'routines/r.yaml',
    '.claude/routines/list.md',
  ]);
  const failing = project.files.filter(({ findings }) => findings.some(({ severity }) => severity === 'error'));
  expect(failing.map(({ file }) => file)).toEqual(['agents/strict.md']);
});

test('memory follows imports, but not out of the project or into secrets', async () => {
  const root = projectFolder({
    'outside.md': 'HIDDEN',
    'p/CLAUDE.md': [
      '\ufeffRoot. See @docs/a.md, `@docs/code.md` and ask @someone.\r',
      '<!-- HIDDEN @docs/code.md -->',
      '```\n@docs/code.md\n```',
      '@../outside.md @~/x.md @.env.local @link.md @.routinely/key @store/key @docs/gone.md',
    ].join('\n'),
    'p/docs/a.md': '甲 @b.md',
    'p/docs/b.md': '乙 @a.md',
    'p/docs/code.md': 'HIDDEN',
    'p/.env.local': 'HIDDEN',
    'p/.routinely/key': 'HIDDEN',
    'p/store/key': 'HIDDEN',
    'p/.claude/rules/style.md': 'Tabs.',
    'p/.claude/agents/real.md': 'Work.',
  });
  vi.stubEnv('ROUTINELY_DATA_DIR', join(root, 'p/store'));
  symlinkSync('.env.local', join(root, 'p/link.md'));
  symlinkSync('../outside.md', join(root, 'p/CLAUDE.local.md'));
  symlinkSync('../../.env.local', join(root, 'p/.claude/agents/leak.md'));
  symlinkSync('.', join(root, 'p/.claude/agents/loop'));
  const { claude, agents } = await loadProject(join(root, 'p'));
  expect(claude.memory).toMatch(/Root\..*甲.*乙.*Tabs\.$/s);
  expect(JSON.stringify([claude.memory, ...agents.values()])).not.toContain('HIDDEN');
  expect(claude.files.map(({ file, findings }) => [file, findings.length])).toEqual([
    ['CLAUDE.md', 7],
    ['CLAUDE.local.md', 1],
    ['.claude/rules/style.md', 0],
  ]);
});

test("the sandbox's placeholder folders are taken for missing files", async () => {
  const dir = projectFolder({ 'routines/r.yaml': calling('explore') });
  for (const name of ['CLAUDE.md', 'CLAUDE.local.md', '.claude', '.mcp.json', 'routinely.yaml'])
    mkdirSync(join(dir, name));
  const { claude } = await loadProject(dir);
  expect([claude.memory, claude.files]).toEqual(['', []]);
});

test('the watcher sees .claude/ arrive, and a refresh sees an import change', async () => {
  const dir = projectFolder({ 'CLAUDE.md': '@docs/a.md', 'docs/a.md': 'Old' });
  const watcher = await watchProject(dir, () => {});
  onTestFinished(watcher.close);
  expect(await watcher.refresh()).toBe(await watcher.refresh());
  for (const name of ['a', 'b']) {
    writeFiles(dir, { [`.claude/agents/team/${name}.md`]: 'Work.' });
    await expect.poll(() => watcher.current().agents.has(name), { timeout: 10_000 }).toBe(true);
  }
  writeFiles(dir, { 'docs/a.md': 'New' });
  expect((await watcher.refresh()).claude.memory).toContain('New');
});

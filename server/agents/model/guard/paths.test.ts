import { linkSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findSandbox } from '@/server/platform/sandbox';
import { guarded, workFolder } from './testing/guarded';

async function expectAccess({ gate }, expected) {
  const may = async (kind, path) => (await gate.scope.paths.check(kind, path)).ok;
  for (const [access, paths] of Object.entries(expected)) {
    for (const path of paths) {
      const found = (await may('write', path)) ? 'write' : (await may('read', path)) ? 'read' : 'none';
      expect(`${path}: ${found}`).toBe(`${path}: ${access}`);
    }
  }
}

test('by default an agent has the work folder, less what steers it and what holds secrets', async () => {
  const dir = workFolder({
    'AGENTS.md': '',
    'config/real': '',
    'shared/x.yaml': '',
    'routines/y.yaml': '',
    'tools/run': '',
  });
  symlinkSync('AGENTS.md', join(dir, 'CLAUDE.md'));
  symlinkSync('config/real', join(dir, '.env'));
  symlinkSync('../shared/x.yaml', join(dir, 'routines/x.yaml'));
  const commands = [
    'uv run --frozen "$CLAUDE_PROJECT_DIR"/checks/lint.py src/a.py',
    'cd tools && timeout 5 ./run',
    'ruff check src/ a.txt',
  ];
  await expectAccess(await guarded(dir, { hooks: { Stop: commands.map((command) => ({ command })) } }), {
    write: [
      'a.txt',
      join(dir, 'new/深/file'),
      'src/../b',
      'src/a.py',
      'src/agents/x',
      '.gitignore',
      'routines.md',
      'a.env',
    ],
    read: [
      ...[
        '.git/config',
        'sub/.git',
        '.GIT/hooks/x',
        '.g\u200cit/config',
        'routines/new.yaml',
        'Routines/x',
        'agents/a.md',
        'classifiers/a',
      ],
      ...[
        'routinely.yaml',
        '.claude/settings.json',
        'sub/.claude/x',
        '.mcp.json',
        'CLAUDE.md',
        'sub/claude.md',
        'AGENTS.md',
      ],
      ...['shared/x.yaml', 'checks/lint.py', 'tools/run'],
    ],
    none: [
      '.env',
      'sub/.ENV.local',
      'config/real',
      '.routinely/secret-key',
      '.Routinely/x',
      '..',
      '../work2/x',
      'a\0',
      'a/'.repeat(3000),
    ],
  });
});

test('links lead nowhere that a plain path could not', async () => {
  const dir = workFolder({ '../out/deep/file': '', '../out/kept': '', 'sub/.env': '', 'node_modules/own': '' });
  const links = {
    out: '../out',
    deep: '../out/deep',
    dangling: '../out/new',
    loop: 'loop',
    env: 'sub/.env',
    hook: '.git/hooks/x',
    near: 'sub',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(dir, name));
  linkSync(join(dir, '../out/kept'), join(dir, 'hard'));
  linkSync(join(dir, '../out/kept'), join(dir, 'node_modules/hard'));
  await expectAccess(await guarded(dir), {
    write: ['near/new', 'out/../work/a.txt'],
    read: ['hook', 'node_modules/hard'],
    none: ['out', 'out/new/file', 'deep/../kept', 'missing/../out/kept', 'dangling', 'loop', 'env', 'hard'],
  });
  await expectAccess(await guarded(dir, { allowed_paths: ['./out'] }), { none: ['out/deep/file'] });
});

test("paths are patterns, which the project's rules narrow and never widen", async () => {
  const dir = workFolder({ '../home/.ssh/id': '', '../home/notes/a': '' });
  const keys = {
    allowed_paths: ['src/', '*.md', '~/', '../shared', '!*.key'],
    write_paths: ['/src/**/*.[jt]s', 'app/[id]/', '!gen/'],
  };
  const project = {
    permissions: { allow: ['Read', 'Edit(**)'], deny: ['Read(./src/private/**)', 'Edit(/src/frozen.ts)'] },
  };
  await expectAccess(await guarded(dir, keys, { project }), {
    write: ['src/a.ts', 'src/x/y/b.js', 'app/[id]/page.tsx'],
    read: [
      '.',
      'src/a.css',
      'lib/src/a.ts',
      'docs/a.md',
      'src/gen/a.ts',
      'src/Frozen.ts',
      '../home/notes/a',
      '../shared/x',
    ],
    none: ['a.txt', 'SRC/a.ts', 'src/a.key', 'src/private/a.ts', 'src/PRIVATE/a.ts', '../home/.ssh/id', '..'],
  });
  await expectAccess(await guarded(dir, { write_paths: [] }), { read: ['a.txt'] });
});

describe.runIf(await findSandbox())('a command in the sandbox', () => {
  const FILES = {
    'src/a.ts': 'A\n',
    'src/.env': 'S\n',
    'src/x.lock': '',
    'docs/b.md': 'B\n',
    'docs/c.txt': 'C\n',
    'hook.sh': '',
  };
  const probe = (reads, writes) =>
    `for f in ${reads}; do grep -qs . $f && echo read $f; done; for f in ${writes}; do (echo >> $f) 2>/dev/null && echo wrote $f; done; true`;

  test('has the default limits', async () => {
    const dir = workFolder({ ...FILES, '.routinely/secret-key': 'K', '../kept': 'K' });
    linkSync(join(dir, '../kept'), join(dir, 'hard'));
    const before = readdirSync(dir);
    const keys = {
      permissions: { deny: ['Edit(*.lock)', 'Read(docs/c.txt)'] },
      hooks: { Stop: [{ command: 'sh hook.sh' }] },
    };
    const { bash } = await guarded(dir, keys);
    const { text } = await bash(
      probe(
        'src/a.ts src/.env docs/c.txt .routinely/secret-key hard',
        'src/new src/x.lock hook.sh CLAUDE.md routinely.yaml hard',
      ),
    );
    expect(text.split('\n')).toEqual(['read src/a.ts', 'wrote src/new']);
    expect(readdirSync(dir)).toEqual(before);
  });

  test('leaves no new file with a protected name, even if it is cut off', async () => {
    const { bash, use, read } = await guarded(
      workFolder({ ...FILES, 'docs/CLAUDE.md': 'Mine', 'docs/.git/HEAD': 'H' }),
    );
    const made = ['src/CLAUDE.md', 'new/deep/.git/config', '.env', 'src/.claude/settings.json'];
    const { text } = await bash(`mkdir -p new/deep/.git src/.claude; echo x | tee ${made.join(' ')} kept`);
    expect(text.match(/No agent may create/g)).toHaveLength(made.length);
    await use('Bash', { command: 'touch src/.mcp.json; sleep 60', timeout: 500 });
    expect([...made, 'src/.mcp.json'].filter((name) => read(name) !== undefined)).toEqual([]);
    expect(['kept', 'src/.env', 'docs/CLAUDE.md', 'docs/.git/HEAD'].map(read)).toEqual(['x\n', 'S\n', 'Mine', 'H']);
  });

  test("has the agent's paths", async () => {
    const { bash } = await guarded(workFolder(FILES), {
      allowed_paths: ['src/', '*.md'],
      write_paths: ['src/a.ts', 'out/'],
    });
    const { text } = await bash(probe('src/a.ts docs/b.md docs/c.txt a.txt', 'src/a.ts src/new docs/b.md new out/new'));
    expect(text.split('\n')).toEqual(['read src/a.ts', 'read docs/b.md', 'wrote src/a.ts', 'wrote out/new']);
  });
});

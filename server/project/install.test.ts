import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addFiles, planEntries } from './install';
import { projectFolder } from './testing/folder';

const files = {
  'routines/a.yaml': 'routine\n',
  'routines/a.test.yaml': 'test\n',
  'agents/b.yaml': 'agent\n',
  'agents/b.test.yaml': 'test\n',
  'scripts/a/run.mjs': 'script\n',
};
const plan = (dir) => planEntries(dir, [{ name: 'a', files }]);

test.each([
  ['nothing', {}, 'new new new new new'],
  ['the routine, with CRLF', { 'routines/a.yaml': 'routine\r\n' }, 'same new new new new'],
  ['another routine', { 'routines/a.yaml': 'mine' }, 'other left-out left-out left-out left-out'],
  ['a checklist of that name', { 'routines/A.md': 'mine' }, 'other left-out left-out left-out left-out'],
  ["Claude Code's agent of that name", { '.claude/agents/b.md': 'mine' }, 'new new other left-out new'],
  ['another script', { 'scripts/a/run.mjs': 'mine' }, 'new new new new other'],
])('in a project that has %s, only what is new is written', async (_, own, fates) => {
  const dir = projectFolder(own);
  const planned = plan(dir);
  expect(planned.map(({ fate }) => fate).join(' ')).toBe(fates);
  await addFiles(dir, planned);
  expect(plan(dir).map(({ fate }) => fate)).toEqual(fates.replaceAll('new', 'same').split(' '));
  for (const [file, text] of Object.entries(own)) expect(readFileSync(join(dir, file), 'utf8')).toBe(text);
});

test.each(['scripts', 'scripts/a'])('nothing is written if %s is a link', async (link) => {
  const elsewhere = projectFolder({});
  const dir = projectFolder(link === 'scripts' ? {} : { 'scripts/other': '' });
  symlinkSync(elsewhere, join(dir, link));
  await expect(addFiles(dir, plan(dir))).rejects.toThrow('through a symbolic link');
  expect([readdirSync(elsewhere), readdirSync(dir)]).toEqual([[], ['scripts']]);
});

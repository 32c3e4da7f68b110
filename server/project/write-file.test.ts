import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { removeLeftovers } from './leftovers';
import { projectFolder } from './testing/folder';
import { createFile, moveFile, replaceFile } from './write-file';

const FILE = 'routines/a.yaml';
const read = (dir, file = FILE) => readFileSync(join(dir, file), 'utf8');

/** Root may write anywhere. */
async function asOrdinaryUser(work) {
  const isRoot = process.geteuid() === 0;
  if (isRoot) process.seteuid(65534);
  try {
    await work();
  } finally {
    if (isRoot) process.seteuid(0);
  }
}

test('a file is replaced in one move, with its mode, and nothing is left behind', async () => {
  const dir = projectFolder({ [FILE]: 'old' });
  chmodSync(join(dir, FILE), 0o660);
  const before = statSync(join(dir, FILE));
  expect(await replaceFile(dir, FILE, '\uFEFFnew\r\n', 'old')).toBe(true);
  expect(statSync(join(dir, FILE))).toMatchObject({ mode: before.mode, uid: before.uid });
  expect(statSync(join(dir, FILE)).ino).not.toBe(before.ino);
  expect([read(dir), readdirSync(join(dir, 'routines'))]).toEqual(['\uFEFFnew\r\n', ['a.yaml']]);
});

test('nothing unexpected is overwritten', async () => {
  const dir = projectFolder({ [FILE]: 'theirs', 'routines/b.yaml': 'b' });
  expect(await replaceFile(dir, FILE, 'mine', 'old')).toBe(false);
  await expect(createFile(dir, FILE, 'mine')).rejects.toThrow('routines/a.yaml already exists');
  await expect(moveFile(dir, 'routines/b.yaml', FILE)).rejects.toThrow('routines/a.yaml already exists');
  expect([read(dir), readdirSync(join(dir, 'routines'))]).toEqual(['theirs', ['a.yaml', 'b.yaml']]);
});

test("a sandbox's placeholder gives way once its process is dead, and not before", async () => {
  const dir = projectFolder({ 'agents/a.yaml': '' });
  const hold = (name, pid) => mkdirSync(join(dir, name, `.routinely-sandbox-${pid}-a`), { recursive: true });
  for (const name of ['routinely.yaml', 'CLAUDE.md', 'agents', '.mcp.json']) hold(name, 99_999_999);
  hold('.mcp.json', process.pid);
  await createFile(dir, 'routinely.yaml', 'mine');
  removeLeftovers(dir);
  expect(readdirSync(dir)).toEqual(['.mcp.json', 'agents', 'routinely.yaml']);
  expect(readdirSync(join(dir, 'agents'))).toEqual(['a.yaml']);
  await expect(createFile(dir, '.mcp.json', '{}')).rejects.toThrow("while an agent's command runs");
});

test('a symbolic link stays one through a save and a move to another folder and back', async () => {
  const dir = projectFolder({ 'common/a.yaml': 'old', 'routines/b.yaml': '' });
  symlinkSync('../common/a.yaml', join(dir, FILE));
  await replaceFile(dir, FILE, 'new', 'old');
  expect([lstatSync(join(dir, FILE)).isSymbolicLink(), read(dir, 'common/a.yaml')]).toEqual([true, 'new']);
  await moveFile(dir, FILE, 'routines/archive/a.yaml');
  expect(read(dir, 'routines/archive/a.yaml')).toBe('new');
  await moveFile(dir, 'routines/archive/a.yaml', FILE);
  expect(readlinkSync(join(dir, FILE))).toBe('../common/a.yaml');
});

test('a read-only folder or file is named, and left as it is', async () => {
  const dir = projectFolder({ [FILE]: 'old' });
  const refusal = /^Cannot write routines\/.*read-only/;
  chmodSync(dir, 0o755);
  chmodSync(join(dir, FILE), 0o666);
  chmodSync(join(dir, 'routines'), 0o555);
  await asOrdinaryUser(async () => {
    await expect(replaceFile(dir, FILE, 'new', 'old')).rejects.toThrow(refusal);
    await expect(createFile(dir, 'routines/b.yaml', '')).rejects.toThrow(refusal);
    await expect(moveFile(dir, FILE, 'routines/archive/a.yaml')).rejects.toThrow(refusal);
  });
  chmodSync(join(dir, 'routines'), 0o777);
  chmodSync(join(dir, FILE), 0o444);
  await asOrdinaryUser(() => expect(replaceFile(dir, FILE, 'new', 'old')).rejects.toThrow(refusal));
  expect(read(dir)).toBe('old');
});

import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectFolder } from '@/server/project/testing/folder';
import { projectAbove } from './find-project';

test('a subfolder belongs to the project above, within its repository and below the home folder', () => {
  const dir = projectFolder({
    'routines/a.yaml': '',
    'src/deep/file': '',
    'go/routines/pool.go': '',
    'own/CLAUDE.md': '',
    'clone/.git': '',
    'clone/src/file': '',
  });
  const above = (folder: string, home?: string) => projectAbove(join(dir, folder), home);
  for (const folder of ['routines', 'src/deep', 'go/routines']) expect(above(folder)).toBe(dir);
  for (const folder of ['.', 'own', 'clone', 'clone/src']) expect(above(folder)).toBeUndefined();
  expect(above('src', dir)).toBeUndefined();
  chmodSync(dir, 0o777);
  expect(above('src')).toBeUndefined();
});

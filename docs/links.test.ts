import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_DIR } from '@/server/platform/package';
import { PAGES } from './testing/pages';

const targetsOf = ({ file, links }) =>
  links
    .filter((link) => !/^(https?|mailto):/.test(link))
    .map((link) => (link.startsWith('#') ? file + link : join(dirname(file), link)));

function exists(target) {
  const [file, anchor] = target.split('#');
  if (anchor === undefined) return existsSync(join(PACKAGE_DIR, file));
  return PAGES.some((page) => page.file === file && page.anchors.includes(anchor));
}

test.each(PAGES)('each link and image of $file leads to a file and a heading that exist', (page) => {
  expect(targetsOf(page).filter((target) => !exists(target))).toEqual([]);
});

test('the README lists every page, and every image is shown', () => {
  const [readme, ...others] = PAGES;
  expect(targetsOf(readme)).toEqual(expect.arrayContaining(others.map(({ file }) => file)));
  const images = readdirSync(join(PACKAGE_DIR, 'docs/images')).map((name) => `docs/images/${name}`);
  expect(PAGES.flatMap(targetsOf)).toEqual(expect.arrayContaining(images));
});

test('each source file or folder that a page names exists', () => {
  const paths = PAGES.flatMap(({ spans }) => spans).filter((span) =>
    /^(app|bench|components|e2e|faults|lib|library|prisma|server)\/[a-z\d/.-]*$/.test(span),
  );
  const isThere = (path) => ['', '.ts', '.tsx'].some((ending) => exists(path + ending));
  expect(paths.length).toBeGreaterThan(0);
  expect(paths.filter((path) => !isThere(path))).toEqual([]);
});

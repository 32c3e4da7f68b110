import { randomUUID } from 'node:crypto';
import { lstatSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/**
 * A mount protects what a link leads to, but not the link. The returned function puts back each of `links` that has
 * changed, and names them. What took a link's place is kept beside it, since a person may have saved it meanwhile.
 */
export function watchLinks(links: string[]): () => string[] {
  const targets = links.map((link) => ({ link, target: readlinkSync(link) }));
  return () =>
    targets.flatMap(({ link, target }) => {
      const stats = lstatSync(link, { throwIfNoEntry: false });
      if (stats?.isSymbolicLink() && readlinkSync(link) === target) return [];
      if (stats) renameSync(link, join(dirname(link), `.refused-${randomUUID().slice(0, 8)}-${basename(link)}`));
      symlinkSync(target, link);
      return [link];
    });
}

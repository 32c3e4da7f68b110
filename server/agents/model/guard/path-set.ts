import { join } from 'node:path';
import { covers, hasWildcard, type PathPattern, parsePattern, reachesInto } from '@/lib/permissions/patterns';
import { fold, isWithin, namesOf, realPathOf } from '@/server/platform/real-path';

export type Bases = Record<PathPattern['base'], string>;

interface Anchored {
  text: string;
  /** The path up to the first wildcard. */
  head: string;
  rest: string[];
  isException: boolean;
  /** What is matched where case is ignored. */
  folded?: { head: string; rest: string[] };
}

/** The paths that a list of gitignore-style patterns names. The last pattern that matches decides. */
export class PathSet {
  readonly patterns: Anchored[];

  /** A set that `forbids` ignores case, and also holds where its own names lead as links. */
  constructor(texts: string[], bases: Bases, forbids = false) {
    this.patterns = texts.flatMap((text) => {
      const { base, names, isException } = parsePattern(text);
      const wild = names.findIndex(hasWildcard);
      const [fixed, rest] = wild < 0 ? [names, []] : [names.slice(0, wild), names.slice(wild)];
      const head = join(bases[base], ...fixed);
      // A link in a repository is not the author's word, so it grants nothing.
      const follows = forbids || base === 'root' || base === 'home';
      const heads = new Set([head, (follows && realPathOf(head)) || head]);
      return [...heads].map((path) => ({
        text,
        head: path,
        rest,
        isException,
        ...((forbids || isException) && { folded: { head: fold(path), rest: rest.map(fold) } }),
      }));
    });
  }

  /** The pattern that puts a path in the set. */
  find(path: string): string | undefined {
    let folded: string | undefined;
    const found = this.patterns.findLast((pattern) => {
      if (pattern.folded) folded ??= fold(path);
      const { head, rest } = pattern.folded ?? pattern;
      const tested = pattern.folded ? (folded as string) : path;
      return isWithin(head, tested) && (rest.length === 0 || covers(rest, namesOf(tested.slice(head.length))));
    });
    return found?.isException ? undefined : found?.text;
  }

  /** Whether something inside this folder could be in the set. */
  reachesInto(folder: string): boolean {
    return this.patterns.some(({ head, rest, isException }) => {
      if (isException) return false;
      return (
        isWithin(folder, head) || (isWithin(head, folder) && reachesInto(rest, namesOf(folder.slice(head.length))))
      );
    });
  }
}

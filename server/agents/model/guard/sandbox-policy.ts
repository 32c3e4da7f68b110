import { basename, join } from 'node:path';
import { setImmediate as pause } from 'node:timers/promises';
import { hasWildcard } from '@/lib/permissions/patterns';
import { formatNumber } from '@/lib/words';
import { entriesOf, isWithin, realPathOf, statsOf } from '@/server/platform/real-path';
import type { SandboxPolicy } from '@/server/platform/sandbox/policy';
import { hasOtherNames, PACKAGE_FOLDERS, type PathLimits } from './limits';
import type { PathSet } from './path-set';

/** Large, and filled by tools. Each is judged as a whole. */
export const UNSEARCHED = new Set([...PACKAGE_FOLDERS, '.git', '.next', '.cache', '__pycache__', 'target']);
const SYSTEM_FOLDERS = ['/proc', '/sys', '/dev'];
/** bubblewrap takes 9,000 arguments, and three for each path. */
const MAX_PATHS = 2_500;
const FILES_BETWEEN_PAUSES = 500;

const isReal = (path: string): boolean => realPathOf(path) === path;
const headsOf = ({ patterns }: PathSet): string[] => patterns.map(({ head }) => head);
const headsIn = ({ grants, denied }: PathLimits): string[] =>
  [...grants, denied].flatMap(({ read, write }) => [read, write].flatMap(headsOf));

/** A sandbox knows paths and not patterns, so the patterns are applied to what is on the disk now. */
export async function sandboxPolicyOf(limits: PathLimits, network: boolean): Promise<SandboxPolicy> {
  const { folders, grants, denied } = limits;
  const heads = headsIn(limits);
  const roots = [
    ...new Set([
      folders.work,
      folders.project,
      ...heads.filter((head) => isReal(head) && (limits.confinement?.reaches('write', head) ?? true)),
    ]),
  ];
  const tree = folders.worktree?.root;
  const walk = new Walk(limits);
  for (const root of roots) {
    // A walk from above stops at the data folder.
    const isApart = (other: string): boolean => !!tree && isWithin(tree, root) && !isWithin(tree, other);
    if (!roots.some((other) => other !== root && isWithin(other, root) && !isApart(other)))
      await walk.visit(root, false);
  }

  // What a pattern spells out may not exist yet.
  const spelled = (set: PathSet): string[] =>
    set.patterns.flatMap(({ head, rest, isException }) => {
      const names = rest.filter((name) => name !== '**');
      return isException || names.some(hasWildcard) ? [] : [join(head, ...names)];
    });
  const toCreate = grants
    .flatMap(({ write }) => spelled(write))
    .filter((path) => !statsOf(path) && isReal(path) && !limits.refusalOf('write', path));
  const pathsOf = (places: { path: string }[]): string[] =>
    places.map(({ path }) => path).filter((path) => !SYSTEM_FOLDERS.includes(path));
  const readable = grants
    .flatMap(({ read }) => headsOf(read))
    .filter((path) => grants.every(({ read }) => headsOf(read).some((head) => isWithin(head, path))));
  const policy = {
    writable: [...walk.writable, ...toCreate],
    readOnly: [...new Set([...walk.readOnly, ...pathsOf(limits.protected.readOnly), ...spelled(denied.write)])],
    hidden: [...new Set([...walk.hidden, ...pathsOf(limits.protected.hidden)])],
    visible: [folders.work, ...readable.filter(isReal)],
    unhidden: folders.worktree && [folders.worktree.root, folders.worktree.gitDir],
    network,
  };
  if (policy.writable.length + policy.readOnly.length + policy.hidden.length <= MAX_PATHS) return policy;
  throw new Error(
    `The agent's limits single out over ${formatNumber(MAX_PATHS)} files, which the sandbox cannot hold. Name folders in "allowed_paths" and "write_paths", in place of patterns such as *.ts.`,
  );
}

class Walk {
  readonly writable: string[] = [];
  readonly readOnly: string[] = [];
  readonly hidden: string[] = [];
  #seen = 0;

  constructor(private readonly limits: PathLimits) {}

  /** Notes where `path` differs from the folder around it. Tells whether any of it can be read. */
  async visit(path: string, isInWritable: boolean): Promise<boolean> {
    if (++this.#seen % FILES_BETWEEN_PAUSES === 0) await pause();
    const { limits } = this;
    const stats = statsOf(path);
    if (!stats || SYSTEM_FOLDERS.includes(path)) return false;
    const unwritable = limits.refusalOf('write', path);
    const unreadable = unwritable && limits.refusalOf('read', path);
    if (unreadable && unreadable.cause !== 'outside') return this.#hide(path);
    // A mount would land on the link's target, which is judged where it lies.
    if (stats.isSymbolicLink()) {
      if (unwritable && unwritable.cause !== 'outside') this.readOnly.push(path);
      return !unreadable;
    }
    // Beyond the work folder a command must still read its programs and their libraries.
    const isInWork = isWithin(limits.folders.work, path);
    if (hasOtherNames(stats) && (isInWork || !unwritable)) return this.#hide(path);
    if (!unwritable !== isInWritable) (unwritable ? this.readOnly : this.writable).push(path);
    const isOutside = unreadable !== undefined && isInWork;
    if (!stats.isDirectory() || (UNSEARCHED.has(basename(path)) && !this.#isSingledOut(path)))
      return isOutside ? this.#hide(path) : true;
    if (isOutside && path !== limits.folders.work && !limits.leadsToReadable(path)) return this.#hide(path);

    const hiddenBefore = this.hidden.length;
    let showsAny = !isOutside || path === limits.folders.work;
    for (const { name } of entriesOf(path)) showsAny = (await this.visit(join(path, name), !unwritable)) || showsAny;
    if (showsAny || this.#isSingledOut(path)) return true;
    this.hidden.length = hiddenBefore;
    return this.#hide(path);
  }

  /** Whether the work folder, or the fixed start of a pattern, lies in this folder. */
  #isSingledOut(folder: string): boolean {
    return [this.limits.folders.work, ...headsIn(this.limits)].some((head) => isWithin(folder, head));
  }

  #hide(path: string): false {
    this.hidden.push(path);
    return false;
  }
}

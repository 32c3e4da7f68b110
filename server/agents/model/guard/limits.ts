import type { Stats } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Hook } from '@/lib/hooks/hook';
import { type PermissionRule, READING_TOOLS, WRITING_TOOLS } from '@/lib/permissions/rules';
import type { ModelAgent } from '@/lib/routine/model';
import type { CallContext } from '@/server/engine/agent';
import type { Confinement } from '@/server/engine/confinement/confinement';
import { isWithin, namesOf, realPathOf, statsOf } from '@/server/platform/real-path';
import { scriptsOf } from '../hooks/scripts';
import { type Bases, PathSet } from './path-set';
import { type Folders, Protected } from './protected';

type Kind = 'read' | 'write';

export interface Refusal {
  /** It completes "…, because". */
  why: string;
  cause: 'protected' | 'rule' | 'outside';
}

export type Verdict = { ok: true; real: string } | { ok: false; reason: string; cause: Refusal['cause'] };

interface Grant extends Record<Kind, PathSet> {
  patterns: Record<Kind, string[]>;
}

/** Package managers fill these with hard links to their stores. */
export const PACKAGE_FOLDERS = ['node_modules', 'site-packages'];
const MAX_PATH_LENGTH = 4096;

export const hasOtherNames = (stats: Stats | undefined): boolean => stats?.isFile() === true && stats.nlink > 1;

/** Which files an agent may read and write. The file tools and the sandbox both follow it. */
export class PathLimits {
  readonly folders: Folders;
  readonly protected: Protected;
  /** The agent's own, and for a subagent its parent's. A path must be in each. */
  readonly grants: Grant[];
  readonly denied: Record<Kind, PathSet>;
  readonly #bases: Bases;

  constructor(
    agents: ModelAgent[],
    context: CallContext,
    deny: PermissionRule[],
    hooks: Hook[],
    readonly confinement?: Confinement,
  ) {
    const real = (path: string): string => realPathOf(resolve(path)) ?? path;
    const [work, project, home] = [real(context.workDir), real(context.projectDir), real(homedir())];
    this.folders = { work, project, home, data: real(context.dataDir), worktree: context.worktree };
    this.#bases = { root: '/', home, work, project };
    const definitions = [
      ...agents.map(({ source }) => resolve(project, source)).filter((source) => statsOf(source)?.isFile()),
      ...(context.models?.memoryPaths ?? []).flatMap((path) => [resolve(project, path), resolve(work, path)]),
      ...hooks.flatMap((hook) => scriptsOf(hook, this.folders)),
    ];
    this.protected = new Protected(this.folders, definitions);

    const own = (patterns: string[]) => new PathSet(patterns, { ...this.#bases, project: work });
    this.grants = agents.map(({ allowedPaths: read = ['.'], writePaths: write = read }) => {
      return { read: own(read), write: own(write), patterns: { read, write } };
    });
    this.denied = { read: this.setOf(deny, READING_TOOLS, true), write: this.setOf(deny, WRITING_TOOLS, true) };
  }

  /** The paths that those of `rules` name which are about `tools`. */
  setOf(rules: PermissionRule[], tools: string[], forbids: boolean): PathSet {
    const patterns = rules.flatMap(({ tool, specifier }) => (specifier && tools.includes(tool) ? specifier : []));
    // Each rule stands alone, so that an agent's cannot make an exception to the project's.
    return new PathSet(
      patterns.filter((text) => !text.startsWith('!')),
      this.#bases,
      forbids,
    );
  }

  /** Judges an absolute path by its names alone. */
  refusalOf(kind: Kind, path: string): Refusal | undefined {
    const why = this.protected.reasonFor(kind, path);
    if (why) return { why, cause: 'protected' };
    const refusal = this.confinement?.refusalTo(kind, path);
    if (refusal) return { why: refusal, cause: 'protected' };
    const rule = this.denied.read.find(path) ?? (kind === 'write' ? this.denied.write.find(path) : undefined);
    if (rule) return { why: `a deny rule names ${rule}`, cause: 'rule' };
    const lacking = this.grants.find((grant) => !isGranted(grant, kind, path));
    if (!lacking) return undefined;
    const who = lacking === this.grants[0] ? 'this agent' : 'the agent that called this one';
    const patterns = lacking.patterns[kind].map((text) => (text === '.' ? this.folders.work : text));
    return {
      why: `${who} may ${kind} ${patterns.length > 0 ? `only ${patterns.join(', ')}` : 'no file'}`,
      cause: 'outside',
    };
  }

  /** Whether a search has to pass through this folder to reach what it may read. */
  leadsToReadable(folder: string): boolean {
    return this.grants.every(({ read, write }) => read.reachesInto(folder) || write.reachesInto(folder));
  }

  check(kind: Kind, path: string): Verdict {
    const refuse = ({ why, cause }: Refusal): Verdict => {
      const reason = `${path.slice(0, 300)} cannot be ${kind === 'read' ? 'read' : 'written'}, because ${why}.`;
      return { ok: false, reason, cause };
    };
    const { work } = this.folders;
    const real = path.length > MAX_PATH_LENGTH || path.includes('\0') ? undefined : realPathOf(path, work);
    if (real === undefined)
      return refuse({ why: 'it is too long, holds a NUL or is a loop of links', cause: 'protected' });
    const named = resolve(work, path);
    const byName = named === real ? undefined : this.refusalOf(kind, named);
    if (byName && byName.cause !== 'outside') return refuse(byName);

    const stats = statsOf(real);
    const refusal = this.refusalOf(kind, real);
    const isOnTheWay =
      refusal?.cause === 'outside' && kind === 'read' && stats?.isDirectory() && this.#isPassable(real);
    if (refusal && !isOnTheWay) return refuse(refusal);
    if (hasOtherNames(stats) && (kind === 'write' || !namesOf(real).some((name) => PACKAGE_FOLDERS.includes(name)))) {
      return refuse({
        why: 'it is a hard link, whose other name could be anywhere. Replace it with a copy',
        cause: 'protected',
      });
    }
    return { ok: true, real };
  }

  /** The folders above the work folder also lead to it, but their names are none of the agent's business. */
  #isPassable(folder: string): boolean {
    const { work } = this.folders;
    return this.leadsToReadable(folder) && (folder === work || !isWithin(folder, work));
  }
}

/** What it may write, it may read. */
function isGranted({ read, write }: Grant, kind: Kind, path: string): boolean {
  return (write.find(path) ?? (kind === 'read' ? read.find(path) : undefined)) !== undefined;
}

import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '@/server/platform/hash';
import { probeInstalled } from '@/server/platform/sandbox';
import type { SandboxPolicy } from '@/server/platform/sandbox/policy';
import { reaches } from '@/server/platform/sandbox/reach';
import { type ProcessExit, type ProcessRequest, runProcess, SpawnError } from '@/server/platform/spawn';
import { type Engine, hasProductionSecrets, type RunContext } from '../run-context';
import { policyAt, type Site } from './policy';

export const OUT_OF_REACH = 'the sandbox keeps it from routines';

export const ONLY_PRODUCTION_WRITES =
  'production runs what the project holds, so only a run with its secrets can write there. Give this routine a "workspace", or have an admin open a folder with "routinely sandbox --write"';

/** The home folder is hidden, and with it the name that Git would commit under. */
const GIT_SETTINGS = '[user]\nname = Routinely\nemail = routinely@localhost\n[include]\npath = /etc/gitconfig\n';

export function refusalWithout(fault: string): string {
  return `Commands must run in the sandbox here, and there is none: ${fault} An admin can also let them run without one, with "routinely sandbox off".`;
}

const realPaths = (paths: string[]): string[] => paths.map((path) => realpathSync(path));

/** Further folders for one process, which the server has made for it. */
export interface Loan {
  readable?: string[];
  writable?: string[];
}

/** The bounds of all that a definition makes happen on this machine, once not every author is an admin. */
export class Confinement {
  readonly #policy: ReturnType<typeof policyAt>;

  /** Those with the same `cacheOwner` share the caches of package managers. */
  constructor(
    private readonly site: Site,
    private readonly cacheOwner?: string,
  ) {
    this.#policy = policyAt(site);
  }

  /** The server reads and writes for a routine only what the routine's commands could. `real` has no links. */
  reaches(kind: 'read' | 'write', real: string): boolean {
    return reaches(this.#policy, kind, real);
  }

  /** Why `reaches` is false, if it is. */
  refusalTo(kind: 'read' | 'write', real: string): string | undefined {
    if (this.reaches(kind, real)) return undefined;
    const isSpared = this.sparesProject && reaches(policyAt({ ...this.site, sparesProject: false }), kind, real);
    return isSpared ? ONLY_PRODUCTION_WRITES : OUT_OF_REACH;
  }

  /** Why no command may start, if none may. */
  get refusal(): string | undefined {
    return this.site.refusal;
  }

  get sparesProject(): boolean {
    return this.site.sparesProject === true;
  }

  /** What both this and an agent's own limits allow. */
  narrow(own: SandboxPolicy): SandboxPolicy {
    const { hidden, readOnly, writable, unhidden = [] } = this.#policy;
    return {
      isExact: true,
      network: own.network,
      writable: own.writable.filter((path) => this.reaches('write', path)),
      unhidden: [...unhidden, ...writable],
      hidden: [...hidden, ...own.hidden],
      readOnly: [...readOnly, ...own.readOnly],
    };
  }

  async run(request: ProcessRequest, { readable = [], writable = [] }: Loan = {}): Promise<ProcessExit> {
    const { sandbox, fault } = await probeInstalled();
    if (!sandbox) throw new SpawnError('system', refusalWithout(fault));
    if (this.refusal) throw new SpawnError('system', this.refusal);
    const { gitDir, unhidden = [], ...policy } = this.#policy;
    const { gitSettings, cache } = this.#prepare();
    const caches = cache && { XDG_CACHE_HOME: cache, npm_config_cache: join(cache, 'npm') };
    const env = { GIT_CONFIG_SYSTEM: gitSettings, ...caches, ...request.env };
    try {
      return await sandbox.run(
        { ...request, env },
        {
          ...policy,
          unhidden: [...unhidden, gitSettings, ...realPaths(readable)],
          writable: [...policy.writable, ...realPaths(writable), ...(cache ? [cache] : [])],
        },
      );
    } finally {
      // No repository has this file of its own accord. It would point Git at settings that a step has written.
      if (gitDir) rmSync(join(gitDir, 'commondir'), { force: true, recursive: true });
    }
  }

  #prepare(): { gitSettings: string; cache?: string } {
    mkdirSync(join(this.site.dataDir, 'sandbox'), { recursive: true, mode: 0o700 });
    const folder = realpathSync(join(this.site.dataDir, 'sandbox'));
    const gitSettings = join(folder, 'gitconfig');
    if (!existsSync(gitSettings)) writeFileSync(gitSettings, GIT_SETTINGS);
    if (!this.cacheOwner) return { gitSettings };
    const cache = join(folder, 'caches', sha256(this.cacheOwner).slice(0, 16));
    mkdirSync(cache, { recursive: true });
    return { gitSettings, cache };
  }
}

export type Host = Pick<Engine, 'workDir' | 'dataDir' | 'readSandbox'>;

interface Place extends Pick<Site, 'worktree' | 'managesWorktrees'> {
  /** It has production's rights: no author can steer what runs there, except by a publication. */
  isProduction?: boolean;
}

/** Nothing where commands run free. It is asked anew each time, so a change holds for runs under way, on every server. */
export async function confinementAt(
  { workDir, dataDir, readSandbox }: Host,
  { isProduction, ...place }: Place = {},
  cacheOwner?: string,
): Promise<Confinement | undefined> {
  const shared = await readSandbox?.();
  if (!shared) return undefined;
  const sparesProject = shared.servesProduction && !isProduction;
  return new Confinement({ ...shared, ...place, sparesProject, projectDir: workDir, dataDir }, cacheOwner);
}

/** A cache holds code, so no other run may fill the one that production installs from. */
export function confinementOf(run: RunContext): Promise<Confinement | undefined> {
  const { engine, workspace, snapshot, cause } = run;
  const isProduction = hasProductionSecrets(run);
  // A draft has the name of its routine, and can be started in any environment.
  const standing = isProduction ? 'production' : snapshot.standing?.isPublished ? 'published' : 'unpublished';
  const cacheOwner = `${cause.environment ?? ''}/${standing}/${snapshot.routine.name}`;
  return confinementAt(engine, { worktree: workspace?.folders?.root, isProduction }, cacheOwner);
}

export interface Confinable {
  confinement(): Promise<Confinement | undefined>;
}

/** The one way to start a process that a definition names, or can steer. */
export async function runConfined(where: Confinable, request: ProcessRequest, loan?: Loan): Promise<ProcessExit> {
  const confinement = await where.confinement();
  return confinement ? confinement.run(request, loan) : runProcess(request);
}

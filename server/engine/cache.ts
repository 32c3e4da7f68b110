import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import type { Json } from '@/lib/json';
import type { Step } from '@/lib/routine/model';
import { type CacheHit, stepOf } from '@/lib/run/state';
import { warn } from '@/server/platform/log';
import type { VaultContents } from '@/server/platform/secrets/vault';
import type { CallRequest } from './agent';
import { snapshotOfChild } from './children/snapshots';
import type { RunContext } from './run-context';

export interface CachedOutput extends CacheHit {
  output: Json;
  /** The secrets in the output, which the run that reuses it must mask too. */
  secrets: VaultContents['known'];
}

/** `identity` and the entries hold secrets, so a cache that stores them must hash the one and encrypt the other. */
export interface OutputCache {
  get(identity: string): Promise<CachedOutput | undefined>;
  put(identity: string, entry: CachedOutput, expiresAt: number): Promise<void>;
}

export interface StepCache {
  /** Only a step's first call looks: a retry or a resume is meant to call. */
  find(): Promise<CachedOutput | undefined>;
  keep(output: Json): Promise<void>;
}

/** The cache as one call sees it. `request` has its `env` rendered. A cache that fails is only a miss. */
export function cacheFor(run: RunContext, step: Step, request: CallRequest): StepCache | undefined {
  const { engine, vault } = run;
  const { cache, clock } = engine;
  const { agent } = request;
  // A filter's condition reads more than its inputs.
  if (!cache || !step.cacheSeconds || (agent.kind === 'built-in' && agent.name === 'filter')) return undefined;
  const [identity, lifeMs] = [identityOf(run, step, request), step.cacheSeconds * 1000];
  return {
    async find() {
      const [first, later] = stepOf(run.state, step.id).attempts;
      if (run.snapshot.ignoresCache || later || first?.child || first?.effects.length) return undefined;
      const entry = await cache.get(identity).catch((error) => void warn('cannot read the cache', error));
      // Another step may have kept it, for longer than this one allows.
      if (!entry || entry.at + lifeMs <= clock.now()) return undefined;
      if (entry.secrets.length > 0 && !vault) return undefined;
      vault?.learnAll(entry.secrets);
      return entry;
    },
    keep(output) {
      const entry = { run: run.id, at: clock.now(), output, secrets: vault?.knownIn(output) ?? [] };
      return cache.put(identity, entry, entry.at + lifeMs).catch((error) => warn('cannot write to the cache', error));
    },
  };
}

/** All that decides a call's output, as far as the engine can know. */
function identityOf(run: RunContext, step: Step, { agent, inputs, authoredHost }: CallRequest): string {
  const { snapshot, engine, vault } = run;
  const { routine, config, networkAllow, models } = snapshot;
  const child = agent.kind === 'routine' ? { ...snapshotOfChild(snapshot, agent.name), ignoresCache: null } : undefined;
  const reachesModel = agent.kind === 'model' || child?.models !== undefined;
  const readsFiles = agent.kind !== 'model' && agent.name !== 'http';
  const secretNames = [...(child?.routine.secrets ?? []), ...((reachesModel && routine.modelSecrets) || [])];
  return JSON.stringify([
    run.cause.environment ?? DEFAULT_ENVIRONMENT,
    // Or a draft could leave an output for the published version to act on.
    [snapshot.standing?.isPublished === true, vault?.contents.isProduction],
    [agent, inputs, authoredHost, child],
    [step.readFields, step.secretFields],
    run.artifacts?.hashesFor(step),
    [engine.workDir, readsFiles && run.workspace?.owner, config, networkAllow],
    reachesModel && [models, routine.hooks, vault?.contents.provider ?? engine.provider],
    secretNames.map((name) => vault?.contents.secrets[name]),
  ]);
}

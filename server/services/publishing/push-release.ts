import type { CheckResult, Proposal, PushResult } from '@/lib/publishing/publishing';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import type { Project } from '@/server/project/project';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { readLiveProject } from './live';
import { type Plan, propose } from './proposal';
import { addPublication, requireGuarded } from './publications';
import type { FileStep } from './push-plan';
import { openRequest } from './requests';
import { pushedTests } from './tests';

export interface Release {
  name: string;
  version: number;
  publishes: boolean;
  steps: FileStep[];
  /** Gives the checks to show with a request. */
  onPlan(plan: Plan): CheckResult[];
}

export function refuseUnpublishable({ routine, refusal }: Proposal, advice = ''): void {
  if (refusal)
    throw new UserError(
      'conflict',
      `Nothing was pushed, since "${routine}" could not be published. ${refusal}${advice}`,
    );
}

/** Publishes a protected routine, or asks to. Nothing, if it and all that it reaches are as they were published. */
export async function release(
  app: App,
  sql: Sql,
  actor: Actor,
  folder: Project,
  { name, version, publishes, steps, onPlan }: Release,
): Promise<PushResult['routines'][number] | undefined> {
  const guarded = await requireGuarded(sql, name);
  const tests = pushedTests(guarded.live.definitions.file, steps);
  const plan = await propose(sql, await readLiveProject(app, sql, folder), guarded, version, tests);
  if (plan.proposal.changes.length === 0) return undefined;
  refuseUnpublishable(
    plan.proposal,
    publishes ? '' : ' If it needs a change to a protected routine that it calls, publish that first.',
  );
  const proposal = { ...plan.proposal, checks: onPlan(plan) };
  if (!publishes)
    return { name, action: 'requested', request: await openRequest(sql, actor, proposal, guarded.live.number) };
  await addPublication(sql, name, plan.definitions, { origin: 'pushed', by: actor.name });
  const detail = { version, commit: proposal.commit, past_protection: true };
  await audit({ database: sql }, actor, { action: 'routine.published', subject: name, detail });
  return { name, action: 'published', request: null };
}

/** So that a caller is published with what the same push has published below it. */
export function calledFirst({ routines }: Project): string[] {
  const [seen, order] = [new Set<string>(), [] as string[]];
  function visit(name: string): void {
    if (seen.has(name)) return;
    seen.add(name);
    for (const called of routines.get(name)?.calledRoutines ?? []) visit(called);
    order.push(name);
  }
  for (const name of routines.keys()) visit(name);
  return order;
}

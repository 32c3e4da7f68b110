import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isChecklistFile } from '@/lib/checklist/check';
import type { CheckResult, PushResult } from '@/lib/publishing/publishing';
import { hasRole } from '@/lib/roles';
import { nameOfFile } from '@/lib/routine/file-name';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { warn } from '@/server/platform/log';
import { isRoutinePath, isTestPath, type Texts } from '@/server/project/texts';
import { createFile, replaceFile } from '@/server/project/write-file';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { addVersion, newestVersion, noteEdit, noteOnDisk, recordDisk } from '../files/ledger';
import { changeFolder } from '../files/write';
import { lapseStale, openRequests } from './lapse';
import type { Plan } from './proposal';
import { findGuarded, type Guarded, ownText, protectedNames } from './publications';
import { type FileStep, planPush, projectAfter, refuseErrors } from './push-plan';
import { calledFirst, type Release, refuseUnpublishable, release } from './push-release';
import { attachReplay } from './requests';
import { testedProposal } from './tests';

interface Push {
  files: Texts;
  commit?: string;
  /** Removes the definitions that the server has and `files` lacks. */
  prune?: boolean;
  dryRun?: boolean;
  /** An admin asks for approvals too. */
  request?: boolean;
}

/** Tests cannot run within a transaction, so a dry run comes first, and finds what is to be tested. */
export async function push(app: App, actor: Actor, given: Push): Promise<PushResult> {
  const plans: Plan[] = [];
  const dry = await apply(app, actor, { ...given, dryRun: true }, (plan) => {
    plans.push(plan);
    return plan.proposal.checks;
  });
  const checks = new Map<string, CheckResult[]>();
  for (const plan of plans) {
    const tested = await testedProposal(app.engine, plan, { onlyLooks: given.dryRun });
    refuseUnpublishable(tested);
    checks.set(tested.routine, tested.checks);
  }
  // A request is tested again before it passes, which covers a change in between.
  return given.dryRun
    ? dry
    : apply(app, actor, given, ({ proposal }) => checks.get(proposal.routine) ?? proposal.checks);
}

/** All or nothing: a failure takes back the rows, and puts back the files. */
async function apply(app: App, actor: Actor, given: Push, onPlan: Release['onPlan']): Promise<PushResult> {
  const { files: texts, commit = null, prune = false, dryRun: isDryRun = false } = given;
  const isAdmin = hasRole(actor.role, 'admin');
  const publishes = isAdmin && !given.request;
  const written: FileStep[] = [];
  const result = await changeFolder(
    app,
    async (sql, dir) => {
      const [folder, guarded] = [await app.project(), await protectedNames(sql)];
      const steps = await planPush(folder, texts, { prune, isAdmin, publishes, guarded });
      const whole = projectAfter(folder, texts, steps);
      refuseErrors(folder, whole, texts);
      const changes = steps.filter(({ action }) => action !== 'kept');

      await sql.script('SAVEPOINT push');
      for (const { file } of changes) {
        if (hasVersions(file)) await recordDisk(sql, dir, nameOfFile(file));
        else await noteEdit(sql, file, actor.name);
      }
      const versions = new Map<string, number>();
      const files = steps.map(({ file, action }) => ({ file, action }));
      for (const [file, text] of Object.entries(texts).filter(([file]) => hasVersions(file))) {
        const name = nameOfFile(file);
        const its = await findGuarded(sql, name);
        const { number, isNew } = await versionOf(sql, actor, { name, text, commit }, its);
        versions.set(name, number);
        if (its && publishes) await noteOnDisk(sql, name, text);
        else if (its && isNew && text !== ownText(its.live.definitions)) files.push({ file, action: 'drafted' });
      }

      for (const step of isDryRun ? [] : changes) {
        await write(dir, step);
        written.push(step);
      }
      const after = isDryRun ? whole : await app.project();
      const routines: PushResult['routines'] = [];
      const open = (await openRequests(sql)).map(({ id }) => id);
      let isChange = files.some(({ action }) => action !== 'kept');
      for (const name of calledFirst(whole).filter((name) => guarded.includes(name))) {
        const version = versions.get(name);
        const done = version && (await release(app, sql, actor, after, { name, version, publishes, steps, onPlan }));
        if (!done) continue;
        routines.push(isDryRun ? { ...done, request: null } : done);
        isChange ||= !open.includes(done.request ?? '');
      }
      const detail = {
        commit,
        files: files.filter(({ action }) => action !== 'kept').map(({ file, action }) => `${action} ${file}`),
      };
      if (isChange)
        await audit({ database: sql }, actor, { action: 'project.pushed', subject: commit ?? 'project', detail });
      if (isDryRun) await sql.script('ROLLBACK TO push');
      return { isDryRun, isChange, commit, files, routines };
    },
    () => putBack(app.settings.projectDir, written),
  );
  await lapseStale(app);
  for (const { request } of result.routines) if (request) await attachReplay(app, request);
  app.bus.publish({ type: 'reviews' });
  return result;
}

const hasVersions = (file: string): boolean => isRoutinePath(file) && !isChecklistFile(file) && !isTestPath(file);

/** A protected routine's text that is live, or was pushed before, does not push a colleague's draft aside. */
async function versionOf(
  sql: Sql,
  actor: Actor,
  { name, text, commit }: { name: string; text: string; commit: string | null },
  guarded: Guarded | undefined,
): Promise<{ number: number; isNew: boolean }> {
  const [known] = guarded
    ? await sql.query<{ number: number }>(
        `SELECT number FROM "RoutineVersion" JOIN "Routine" r ON r.id = "routineId"
         WHERE r.name = $1 AND hash = $2 AND (number = $3 OR number > $3 AND origin = 'pushed') ORDER BY number LIMIT 1`,
        [name, sha256(text), guarded.live.version],
      )
    : [];
  if (!known) await addVersion(sql, name, text, { origin: 'pushed', author: actor.name });
  const { number } = known ?? (await newestVersion(sql, name));
  await sql.query(
    `UPDATE "RoutineVersion" SET commit = coalesce($3, commit) FROM "Routine" r WHERE r.id = "routineId" AND r.name = $1 AND number = $2`,
    [name, number, commit],
  );
  return { number, isNew: !known };
}

async function write(dir: string, { file, before, after }: Omit<FileStep, 'action'>): Promise<void> {
  if (after === undefined) return rm(join(dir, file), { force: true });
  if (before === undefined) return createFile(dir, file, after);
  if (await replaceFile(dir, file, after, before)) return;
  throw new UserError('conflict', `${file} changed on the server just now, so nothing was pushed. Push again.`);
}

async function putBack(dir: string, written: FileStep[]): Promise<void> {
  for (const { file, before, after } of written.splice(0).reverse()) {
    await write(dir, { file, before: after, after: before }).catch((error) => warn(`cannot put back ${file}`, error));
  }
}

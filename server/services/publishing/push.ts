import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isChecklistFile } from '@/lib/checklist/check';
import type { PushResult } from '@/lib/publishing/publishing';
import { hasRole } from '@/lib/roles';
import { nameOfFile } from '@/lib/routine/file-name';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { warn } from '@/server/platform/log';
import type { Project } from '@/server/project/project';
import { isRoutinePath, type Texts } from '@/server/project/texts';
import { createFile, replaceFile } from '@/server/project/write-file';
import type { Actor, App } from '../app';
import { audit } from '../audit';
import { addVersion, newestVersion, noteEdit, noteOnDisk, recordDisk } from '../files/ledger';
import { changeFolder } from '../files/write';
import { lapseStale } from './lapse';
import { readLiveProject } from './live';
import { propose } from './proposal';
import { addPublication, findGuarded, type Guarded, ownText, protectedNames, requireGuarded } from './publications';
import { type FileStep, planPush, projectAfter, refuseErrors } from './push-plan';
import { openRequest } from './requests';

interface Push {
  files: Texts;
  commit?: string;
  /** Removes the definitions that the server has and `files` lacks. */
  prune?: boolean;
  dryRun?: boolean;
  /** An admin asks for approvals too. */
  request?: boolean;
}

/** All or nothing: a failure takes back the rows, and puts back the files. */
export async function push(app: App, actor: Actor, given: Push): Promise<PushResult> {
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
        versions.set(name, await versionOf(sql, actor, { name, text, commit }, its));
        if (its && publishes) await noteOnDisk(sql, name, text);
        else if (its && text !== ownText(its.live.definitions)) files.push({ file, action: 'drafted' });
      }

      for (const step of isDryRun ? [] : changes) {
        await write(dir, step);
        written.push(step);
      }
      const after = isDryRun ? whole : await app.project();
      const routines: PushResult['routines'] = [];
      for (const name of calledFirst(whole).filter((name) => guarded.includes(name))) {
        const version = versions.get(name);
        const done = version && (await release(app, sql, actor, after, { name, version, publishes }));
        if (done) routines.push(isDryRun ? { ...done, request: null } : done);
      }
      const detail = {
        commit,
        files: files.filter(({ action }) => action !== 'kept').map(({ file, action }) => `${action} ${file}`),
      };
      await audit({ database: sql }, actor, { action: 'project.pushed', subject: commit ?? 'project', detail });
      if (isDryRun) await sql.script('ROLLBACK TO push');
      return { isDryRun, commit, files, routines };
    },
    () => putBack(app.settings.projectDir, written),
  );
  await lapseStale(app);
  app.bus.publish({ type: 'reviews' });
  return result;
}

const hasVersions = (file: string): boolean => isRoutinePath(file) && !isChecklistFile(file);

/** A protected routine's text that is live, or was pushed before, does not push a colleague's draft aside. */
async function versionOf(
  sql: Sql,
  actor: Actor,
  { name, text, commit }: { name: string; text: string; commit: string | null },
  guarded: Guarded | undefined,
): Promise<number> {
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
  return number;
}

/** Publishes a protected routine, or asks to. Nothing, if it and all that it reaches are as they were published. */
async function release(
  app: App,
  sql: Sql,
  actor: Actor,
  folder: Project,
  { name, version, publishes }: { name: string; version: number; publishes: boolean },
): Promise<PushResult['routines'][number] | undefined> {
  const guarded = await requireGuarded(sql, name);
  const { proposal, definitions } = await propose(sql, await readLiveProject(app, sql, folder), guarded, version);
  if (proposal.changes.length === 0) return undefined;
  if (proposal.refusal) {
    const advice = publishes ? '' : ' If it needs a change to a protected routine that it calls, publish that first.';
    throw new UserError(
      'conflict',
      `Nothing was pushed, since "${name}" could not be published. ${proposal.refusal}${advice}`,
    );
  }
  if (!publishes)
    return { name, action: 'requested', request: await openRequest(sql, actor, proposal, guarded.live.number) };
  await addPublication(sql, name, definitions, { origin: 'pushed', by: actor.name });
  const detail = { version, commit: proposal.commit, past_protection: true };
  await audit({ database: sql }, actor, { action: 'routine.published', subject: name, detail });
  return { name, action: 'published', request: null };
}

/** So that a caller is published with what the same push has published below it. */
function calledFirst({ routines }: Project): string[] {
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

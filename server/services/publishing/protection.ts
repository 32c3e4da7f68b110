import { DEFAULT_APPROVALS, type FileChange, type Protection } from '@/lib/publishing/publishing';
import { hasRole } from '@/lib/roles';
import { nameOfFile } from '@/lib/routine/file-name';
import type { Sql } from '@/server/platform/database/database';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import { checkDefinitions } from '@/server/project/definitions';
import type { Project } from '@/server/project/project';
import { readRoutineFile } from '@/server/project/routine-files';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { newestVersion, noteOnDisk, recordDisk } from '../files/ledger';
import { readBeside } from '../files/test-file';
import { changeFolder } from '../files/write';
import { findRoutine } from '../launch/find-routine';
import { firstError } from '../triggers/fire';
import { changesBetween, withoutPrivateTexts } from './changes';
import { lapseStale, openRequests } from './lapse';
import { liveProject, readLiveProject } from './live';
import { candidateFor, checkCandidate } from './proposal';
import {
  addPublication,
  findGuarded,
  type Guarded,
  listPublications,
  ownText,
  protectedNames,
  readPublication,
  requireGuarded,
  writeLiveText,
} from './publications';
import { testChanges } from './tests';

// Pages ask for this often, and working it out checks the routine twice.
const changed = new WeakMap<Project, Map<string, string[]>>();

async function changedFiles(sql: Sql, project: Project, { name, live }: Guarded): Promise<string[]> {
  const { definitions, number, version } = live;
  const [known, key] = [changed.get(project) ?? new Map<string, string[]>(), `${number} ${name}`];
  changed.set(project, known);
  if (!known.has(key)) {
    const again = await candidateFor(sql, project, { name, file: definitions.file, version });
    known.set(key, [...new Set(changesBetween(definitions, again.definitions).map(({ file }) => file))]);
  }
  return known.get(key) ?? [];
}

/** Null for a routine that is not protected. */
export async function describeProtection(app: App, name: string): Promise<Protection | null> {
  const { database } = app;
  const guarded = await findGuarded(database, name);
  if (!guarded) return null;
  await lapseStale(app, name);
  const { definitions, ...live } = guarded.live;
  const project = await liveProject(app);
  const [latest, disk] = [await newestVersion(database, name), await readRoutineFile(project.dir, name)];
  const hash = sha256(ownText(definitions));
  const tests = testChanges(definitions, await readBeside(project.dir, definitions.file));
  return {
    ...{ routine: name, approvals: guarded.approvals, live },
    latest: { version: latest.number, author: latest.author },
    hasDraft: latest.hash !== hash,
    changedFiles: [...(await changedFiles(database, project, guarded)), ...tests.map(({ file }) => file)],
    disk: disk.state === 'missing' ? 'missing' : disk.state === 'text' && disk.hash === hash ? 'same' : 'changed',
    requests: (await openRequests(database, name)).map(({ id, asked }) => ({
      id,
      version: asked.proposal.version,
      requestedBy: asked.requestedBy,
    })),
  };
}

export async function listProtections(app: App): Promise<Protection[]> {
  const all = [];
  for (const name of await protectedNames(app.database)) all.push(await describeProtection(app, name));
  return all.filter((protection) => protection !== null);
}

/** What is in the folder now is the first publication. For a routine that is protected, it only sets the approvals. */
export async function protect(app: App, actor: Actor, wanted: { name: string; approvals?: number }): Promise<void> {
  const { name } = wanted;
  await changeFolder(app, async (sql, dir) => {
    const guarded = await findGuarded(sql, name);
    const approvals = wanted.approvals ?? guarded?.approvals ?? DEFAULT_APPROVALS;
    if (approvals === guarded?.approvals) return;
    if (!guarded) {
      const disk = await recordDisk(sql, dir, name);
      const live = await readLiveProject(app, sql, await app.project());
      const { file, checklist } = findRoutine(live, { name });
      const refuse = (why: string) => new UserError('conflict', `"${name}" cannot be protected. ${why}`);
      if (checklist) throw refuse('A checklist has no versions. Protect a routine that calls it.');
      if (disk.state !== 'text') throw refuse(`${file} cannot be read.`);
      const candidate = await candidateFor(sql, live, { name, file, version: (await newestVersion(sql, name)).number });
      const { fault } = checkCandidate(candidate, []);
      if (fault) throw refuse(fault);
      await addPublication(sql, name, candidate.definitions, { origin: 'protected', by: actor.name });
      await noteOnDisk(sql, name, disk.text);
    }
    await sql.query('UPDATE "Routine" SET approvals = $2 WHERE name = $1', [name, approvals]);
    await audit({ database: sql }, actor, { action: 'routine.protected', subject: name, detail: { approvals } });
  });
  await lapseStale(app);
}

/** The folder's file runs again. Drafts stay in the history. */
export async function unprotect(app: App, actor: Actor, name: string): Promise<void> {
  await changeFolder(app, async (sql, dir) => {
    await requireGuarded(sql, name);
    await sql.query('UPDATE "Routine" SET approvals = NULL, live = NULL, "diskHash" = NULL WHERE name = $1', [name]);
    await recordDisk(sql, dir, name);
    await audit({ database: sql }, actor, { action: 'routine.unprotected', subject: name });
  });
  await lapseStale(app);
}

export async function previewRollback(
  app: App,
  actor: Actor,
  { name, to }: { name: string; to: number },
): Promise<FileChange[]> {
  const [{ live }, earlier] = [await requireGuarded(app.database, name), await readPublication(app.database, name, to)];
  const changes = changesBetween(live.definitions, earlier.definitions);
  return hasRole(actor.role, 'operator') ? changes : withoutPrivateTexts(changes);
}

/** To the publication numbered `to`, or else the one before the live one. `from` is the one that the caller saw live. */
export async function rollBack(
  app: App,
  actor: Actor,
  wanted: { name: string; to?: number; from?: number },
): Promise<void> {
  const { name, from } = wanted;
  await changeFolder(app, async (sql, dir) => {
    const { live } = await requireGuarded(sql, name);
    const refuse = (why: string) => new UserError('conflict', `"${name}" was not rolled back. ${why}`);
    if (from !== undefined && from !== live.number)
      throw refuse(`Version ${live.version} has gone live since you looked.`);
    if (wanted.to === undefined && (await listPublications(sql, name)).length === 1)
      throw refuse('It has no earlier publication.');
    const { definitions, number, version } = await readPublication(sql, name, wanted.to ?? live.number - 1);
    // It would go live under its old name, and leave this one to the folder's file.
    if (nameOfFile(definitions.file) !== name)
      throw refuse(
        `Publication ${number} is from when it was "${nameOfFile(definitions.file)}". Restore version ${version}, and ask to publish that.`,
      );
    if (changesBetween(live.definitions, definitions).length === 0)
      throw refuse(`Publication ${number} is what is live.`);
    const checked = checkDefinitions(definitions, await app.project());
    if (!checked.routine) throw refuse(`With today's settings, ${firstError(checked)}`);

    const disk = await recordDisk(sql, dir, name);
    const [text, liveHash] = [ownText(definitions), sha256(ownText(live.definitions))];
    await addPublication(sql, name, definitions, { origin: 'rolled-back', by: actor.name });
    const detail = { version, publication: number, from: live.version };
    await audit({ database: sql }, actor, { action: 'routine.rolled-back', subject: name, detail });
    // A change on disk stays there.
    if (disk.state === 'missing' || (disk.state === 'text' && disk.hash === liveHash))
      await writeLiveText(sql, dir, name, text, disk);
  });
  await lapseStale(app);
}

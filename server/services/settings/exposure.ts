import type { Actor, App } from '../app';
import { pinModels } from '../launch/models';
import { snapshotOf } from '../launch/snapshot';
import { liveProject } from '../publishing/live';
import { secretsWantedBy } from '../secrets/supply';
import type { Check } from './checkup';
import { readSandboxState, startsProcesses } from './sandbox';

/** The ways around the sandbox that this server leaves open. Only an admin is told of them. */
export async function checkExposure(app: App, actor: Actor): Promise<Check[]> {
  if (actor.role !== 'admin' || !(await readSandboxState(app.database)).isRequired) return [];
  return [...(await checkPassword(app)), ...(await checkSharedFiles(app))];
}

async function checkPassword({ settings: { databaseUrl }, database }: App): Promise<Check[]> {
  if (!databaseUrl) return [];
  const { asksNoPassword } = await import('@/server/platform/database/postgres');
  if (!(await asksNoPassword(databaseUrl, database))) return [];
  const message = "Postgres asks for no password, so an author's command can change the database and become an admin.";
  const advice = 'Give its user a password, and replace "trust" and "ident" with "scram-sha-256" in pg_hba.conf.';
  return [{ name: 'postgres', status: 'error', message, advice }];
}

async function checkSharedFiles(app: App): Promise<Check[]> {
  const rows = await app.database.prisma.secret.findMany({
    where: { environment: 'production' },
    select: { name: true },
  });
  const project = await liveProject(app);
  const exposed = [...project.routines.values()].filter((file) => {
    if (!file.routine || !file.standing?.isPublished) return false;
    const home = file.home ?? project;
    const pinned = pinModels(home, file.routine);
    const wanted = secretsWantedBy(pinned.routine);
    const hasSecrets = rows.some(({ name }) => wanted.includes(name));
    return hasSecrets && startsProcesses(snapshotOf(home, file, pinned, 'production'));
  });
  if (exposed.length === 0) return [];
  const names = exposed.map(({ name }) => `"${name}"`).join(', ');
  const message = `Any draft can change the project's files, among which commands run with production's secrets: in ${names}.`;
  const advice = 'Run only scripts that lie in routines/ or agents/, or give production a server with no authors.';
  return [{ name: 'files', status: 'warning', message, advice }];
}

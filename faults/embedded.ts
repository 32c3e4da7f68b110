import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openEmbedded } from '@/server/platform/database/embedded';
import { nextKeyFileIn } from '@/server/platform/secrets/key-file';
import { chanceOf } from './chance';
import type { Evidence, Fault } from './evidence';
import { Fleet } from './fleet';
import { readRuns } from './histories';
import { waitFor } from './patience';
import type { Plan } from './plan';
import type { Project } from './project';
import { BURST_MS, startTraffic } from './traffic';

const SERVE = ['serve', '--port', '0'];

/** One server on the embedded database, from an empty folder on. */
export async function embedded(project: Project, { seed, embedded: plan }: Plan): Promise<Evidence> {
  const fleet = new Fleet(project);
  const chance = chanceOf(seed, 'embedded faults');
  const dataDir = join(project.dir, '.routinely');

  /** Kills a process within `withinMs` of its changing `path`. One that is done by then is let go. */
  async function killAfter(args: string[], path: string, withinMs: number, kind: Fault['kind']): Promise<void> {
    const changedAt = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ctimeMs;
    const before = changedAt();
    const victim = fleet.start(args[0] ?? '', args);
    await waitFor(path, () => changedAt() !== before || victim.lines.length > 0 || victim.state === 'ended', 2);
    await sleep(chance.below(withinMs));
    if (victim.state === 'alive') await fleet.kill(victim, kind);
    else if (victim.child.exitCode !== 0) fleet.crashes.push(victim.name);
  }

  async function killDuringWrites(): Promise<void> {
    await waitFor('the server to come back', () => fleet.serverUrls.length > 0);
    // A server that has not warmed up would be killed before it writes, and the requests would pile up.
    await traffic.accepted();
    traffic.burst();
    await sleep(BURST_MS / 4 + chance.below(BURST_MS * 1.5));
    await Promise.all(fleet.release().map((server) => fleet.kill(server)));
  }

  // While Postgres makes its files, and then while the tables are made.
  for (const folder of ['database.new', 'database'])
    for (let count = 0; count < plan.firstStarts; count++)
      await killAfter(SERVE, join(dataDir, folder), 1_500, 'kill -9 during first start');

  fleet.keepUp('server', SERVE);
  await waitFor('the first whole start', () => fleet.serverUrls.length > 0);
  const traffic = await startTraffic(fleet, chanceOf(seed, 'embedded traffic'));
  await traffic.hang();
  for (let count = 1; count <= plan.kills; count++) {
    await killDuringWrites();
    if (count % plan.rotateEvery === 0) {
      await killAfter(['key', 'rotate'], nextKeyFileIn(dataDir), 60, 'kill -9 during key rotate');
    }
    fleet.keepUp('server', SERVE);
  }

  const seen = await traffic.finish();
  const database = await openEmbedded(dataDir);
  const runs = await readRuns(database);
  await database.close();
  return { ...seen, runs, writes: [] };
}

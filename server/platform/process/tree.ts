import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const GRACE_MS = 2_000;
const POLL_MS = 25;

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  session: number;
}

/** Asks everything that `leader` started to end, and kills what is left after a grace period. */
export async function endTree(leader: number, { isWrapper = false } = {}): Promise<void> {
  const sessions = new Set([leader]);
  const groups = liveGroups(sessions);
  // A sandbox that ended first would kill the command before it could clean up.
  if (isWrapper && groups.size > 1) groups.delete(leader);
  for (const group of groups) signalGroup(group, 'SIGTERM');
  if (await becomes(() => liveGroups(sessions).size === 0, GRACE_MS)) return;
  for (const group of liveGroups(sessions)) signalGroup(group, 'SIGKILL');
  await becomes(() => liveGroups(sessions).size === 0, GRACE_MS);
}

export function isTreeAlive(leader: number): boolean {
  return liveGroups(new Set([leader])).size > 0;
}

export function isGroupAlive(group: number): boolean {
  return signalGroup(group, 0);
}

/** Whether `condition` came to hold in time. */
export async function becomes(condition: () => boolean, withinMs: number): Promise<boolean> {
  const deadline = performance.now() + withinMs;
  while (!condition()) {
    if (performance.now() >= deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}

/**
 * The group alone is not the tree: `timeout` and `set -m` make groups, and test runners make sessions.
 * Sessions found through a parent are added to `sessions`, to be found again once that parent is dead.
 */
function liveGroups(sessions: Set<number>): Set<number> {
  if (!existsSync('/proc/self/stat')) return new Set([...sessions].filter(isGroupAlive));
  const rows = readdirSync('/proc').flatMap(readLiveProcess);
  const sessionOf = new Map(rows.map((row) => [row.pid, row.session]));
  // Iterating a set also visits what is added to it on the way.
  for (const session of sessions) {
    for (const row of rows) if (sessionOf.get(row.parent) === session) sessions.add(row.session);
  }
  return new Set(rows.filter((row) => sessions.has(row.session)).map((row) => row.group));
}

function readLiveProcess(entry: string): ProcessRow[] {
  if (!/^\d+$/.test(entry)) return [];
  try {
    const stat = readFileSync(`/proc/${entry}/stat`, 'latin1');
    const [state, parent, group, session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const row = { pid: Number(entry), parent: Number(parent), group: Number(group), session: Number(session) };
    return state === 'Z' || row.session <= 1 ? [] : [row];
  } catch {
    return []; // It ended since the folder was listed.
  }
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

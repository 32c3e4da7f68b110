import type { Store } from '@/server/engine/store/store';
import { repeat } from '@/server/platform/repeat';
import { readPagesUrl } from '../settings/pages-url';

const REFRESH_MS = 5_000;
const WATCHED = 'watched routine ';

/** What a worker needs to know of the servers, since it reads no definitions from its own folder. */
export interface TeamSettings {
  /** Whether a trigger has ever named the routine. A name is never dropped, so servers with different folders agree. */
  isWatched(routine: string): boolean;
  stop(): Promise<void>;
}

interface Sides {
  /** The routines whose ends this process's triggers wait for. */
  watches(): string[];
  onPagesUrl?(url: string | undefined): void;
}

export async function followTeamSettings({ database, bus }: Store, sides: Sides): Promise<TeamSettings> {
  let watched = new Set<string>();

  async function refresh(): Promise<void> {
    const added = sides.watches().filter((name) => !watched.has(name));
    if (added.length > 0) {
      const text = `INSERT INTO "Setting" SELECT DISTINCT $1 || name, '' FROM unnest($2::text[]) name ORDER BY 1 ON CONFLICT DO NOTHING`;
      await database.query(text, [WATCHED, added]);
    }
    const rows = await database.query<{ name: string }>('SELECT name FROM "Setting" WHERE starts_with(name, $1)', [
      WATCHED,
    ]);
    watched = new Set(rows.map(({ name }) => name.slice(WATCHED.length)));
    sides.onPagesUrl?.(await readPagesUrl(database));
    if (added.length > 0) bus.publish({ type: 'workers' });
  }

  await refresh();
  const refresher = repeat("read the servers' settings", REFRESH_MS, refresh);
  const unsubscribe = bus.subscribe(({ type }) => {
    if (type === 'workers' || type === 'project' || type === 'gap') refresher.poke();
  });
  return {
    isWatched: (routine) => watched.has(routine),
    stop() {
      unsubscribe();
      return refresher.stop();
    },
  };
}

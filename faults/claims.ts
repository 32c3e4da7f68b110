import type { Write } from './evidence';

/** The time for which one process had one run. */
export interface Tenure {
  run: string;
  holder: string;
  /** It parked or ended the run itself. */
  isPutDown: boolean;
  /** When the run was next claimed. */
  movedAt?: number;
}

/** `strays` are writes to a run's history by a process that did not hold its claim. */
export function followClaims(writes: Write[]): { tenures: Tenure[]; strays: Write[] } {
  const tenures: Tenure[] = [];
  const strays: Write[] = [];
  const latest = new Map<string, Tenure>();
  const holders = new Map<string, string>();
  for (const write of writes) {
    const { run, by, at, kind } = write;
    const tenure = latest.get(run);
    if (kind === 'claim') {
      if (tenure) tenure.movedAt = at;
      const next = { run, holder: by, isPutDown: false };
      tenures.push(next);
      latest.set(run, next);
      holders.set(run, by);
    } else if (kind === 'release') {
      if (tenure?.holder === by) tenure.isPutDown = true;
      holders.delete(run);
    } else if (holders.get(run) !== by) strays.push(write);
  }
  return { tenures, strays };
}

/** The runs that a process had when it stopped, or has still. */
export function leftBy(name: string | undefined, tenures: Tenure[]): Tenure[] {
  return tenures.filter(({ holder, isPutDown }) => holder === name && !isPutDown);
}

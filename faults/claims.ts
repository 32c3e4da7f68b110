import type { Write } from './evidence';

/** The time for which one process had one run. */
export interface Tenure {
  run: string;
  holder: string;
  /** It parked or ended the run itself. */
  isPutDown: boolean;
  /** When the next process took the run. */
  movedAt?: number;
}

/** `strays` are writes to a run's history by a process that did not hold its claim. */
export function followClaims(writes: Write[]): { tenures: Tenure[]; strays: Write[] } {
  const tenures: Tenure[] = [];
  const strays: Write[] = [];
  const latest = new Map<string, Tenure>();
  const holders = new Map<string, string>();
  function begin({ run, by, at }: Write): void {
    const before = latest.get(run);
    if (before) before.movedAt = at;
    const next = { run, holder: by, isPutDown: false };
    tenures.push(next);
    latest.set(run, next);
  }
  for (const write of writes) {
    const { run, by, kind } = write;
    const tenure = latest.get(run);
    if (kind === 'claim') {
      begin(write);
      holders.set(run, by);
    } else if (kind === 'fetch') {
      // Whoever takes a stranded run's job may be killed in turn before its claim, and that is a second takeover.
      if (tenure && !tenure.isPutDown && !holders.has(run)) begin(write);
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

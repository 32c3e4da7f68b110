export interface Plan {
  seed: number;
  /** A timing fails only the long run, which is meant for a quiet machine. */
  judgesTimings: boolean;
  /** On Postgres. Each has one freeze and its kills, and ends with an outage. A burst of runs comes before each fault. */
  acts: { kills: number; freezesInWrite: boolean; outage: { mode: 'fast' | 'immediate'; ms: number } }[];
  embedded: { firstStarts: number; kills: number; rotateEvery: number };
}

export function planOf(seed: number, isLong: boolean): Plan {
  // The last two outlast the lease.
  const outagesMs = isLong ? [0, 0, 3_000, 3_000, 12_000, 12_000] : [0, 0];
  return {
    seed,
    judgesTimings: isLong,
    acts: outagesMs.map((ms, index) => ({
      kills: isLong ? 34 : 5,
      freezesInWrite: index % 2 === 0,
      outage: { mode: index % 2 === 0 ? 'immediate' : 'fast', ms },
    })),
    embedded: isLong ? { firstStarts: 3, kills: 20, rotateEvery: 4 } : { firstStarts: 1, kills: 3, rotateEvery: 2 },
  };
}

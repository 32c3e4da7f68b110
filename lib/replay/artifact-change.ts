import type { RunState } from '@/lib/run/state';
import type { Family } from './recording';

const producedIn = (state?: RunState) =>
  new Map([...(state?.artifacts?.stored ?? [])].filter(([, { step }]) => step !== undefined));

/** The first artifact that two rehearsals leave differently. What `repeated` has otherwise than `baseline` is random. */
export function artifactChange(
  baseline: Family,
  repeated: Family,
  draft: Family,
): { step: string; reason: string } | undefined {
  for (const [prefix, state] of draft) {
    const [before, again, after] = [
      producedIn(baseline.get(prefix)),
      producedIn(repeated.get(prefix)),
      producedIn(state),
    ];
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      const [was, is] = [before.get(name), after.get(name)];
      const found = (change: string) => ({
        step: prefix + (is ?? was)?.step,
        reason: `The artifact "${name}" ${change}.`,
      });
      if (!was) return found('is new');
      if (!is) return found('would not be stored');
      const other = again.get(name);
      if (was.sha256 !== is.sha256 && was.sha256 === other?.sha256) return found('would have other content');
      const [from, to, otherPlace] = [was, is, other].map((each) => each?.url ?? each?.path);
      if (from !== to && from === otherPlace) return found(`would be stored ${to ? `at ${to}` : 'as memory'}`);
    }
  }
  return undefined;
}

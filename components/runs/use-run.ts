import { skipToken, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { client, type Outputs, queryClient } from '@/components/api/client';
import { liveRunKey } from '@/components/api/refresh';
import { applyEvent } from '@/lib/run/reducer';
import { initialState, type RunState } from '@/lib/run/state';

export type Run = Outputs['runs']['get'] & { state: RunState };

const keyOf = (id: string) => [...liveRunKey(id), 'state'];

/** As far as this page has loaded it. */
export function loadedRun(id: string): Run | undefined {
  return queryClient.getQueryData<Run>(keyOf(id));
}

/** A run with its state, rebuilt from its events by the engine's own reducer and extended at each change. */
export function useRun(id: string | undefined): UseQueryResult<Run> {
  return useQuery({
    queryKey: keyOf(id ?? ''),
    // The reducer keeps the identity of unchanged steps, so a deep comparison would only cost time.
    structuralSharing: false,
    queryFn:
      id === undefined ? skipToken : async ({ signal }) => catchUp(loadedRun(id) ?? (await load(id, signal)), signal),
  });
}

async function load(id: string, signal: AbortSignal): Promise<Run> {
  const pinned = await client.runs.get.query({ id }, { signal });
  return { ...pinned, state: initialState(pinned.snapshot.routine) };
}

async function catchUp(run: Run, signal: AbortSignal): Promise<Run> {
  let { state } = run;
  for (let more = true; more; ) {
    const page = await client.runs.events.query({ id: run.origin.id, after: state.eventCount }, { signal });
    if (page.events.length === 0) break;
    if (state === run.state) state = copyOf(state);
    for (const event of page.events) applyEvent(state, event);
    more = page.more;
  }
  return state === run.state ? run : { ...run, state };
}

/** The reducer works in place, and what React has rendered must not change. */
function copyOf(state: RunState): RunState {
  const { steps, retired, unmet, blockers, work } = state;
  return {
    ...state,
    steps: new Map(steps),
    retired: new Map(retired),
    unmet: new Map(unmet),
    blockers: new Map(blockers),
    work: { ...work },
  };
}

import type { UseQueryResult } from '@tanstack/react-query';
import { loadedRun, type Run, useRun } from '@/components/runs/use-run';
import { useSearchParam } from '@/components/ui/search-params';
import type { Json } from '@/lib/json';
import { outputOf } from '@/lib/run/state';

/** The run that is shown on the canvas. It is named in the address, so a reload goes on watching it. */
export function useWatchedRun(): UseQueryResult<Run> {
  return useRun(useSearchParam('run'));
}

/** What a step gave in that run, if it succeeded. It is no hook, so that no field renders again as the run goes on. */
export function watchedOutput(id: string): Json | undefined {
  const step = loadedRun(new URLSearchParams(location.search).get('run') ?? '')?.state.steps.get(id);
  return step?.status === 'succeeded' ? outputOf(step) : undefined;
}

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { History, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { client } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { ReplayResults } from '@/components/routine-tests/replay-results';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Select } from '@/components/ui/fields';
import { PaneBar } from '@/components/ui/pane-bar';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { EmptyState } from '@/components/ui/states';
import { usePaused } from '@/components/ui/use-paused';
import { DEFAULT_REPLAYED_RUNS, MAX_REPLAYED_RUNS, summaryOf } from '@/lib/replay/replay';
import { useDocument, useDocumentState } from '../document/context';
import { useRoutineFile } from '../file/context';
import { showStep } from '../run/show-step';
import { HasErrors } from './has-errors';

const COUNTS = [5, DEFAULT_REPLAYED_RUNS, 50, MAX_REPLAYED_RUNS];

/** The text as it stands against the last runs, again whenever typing pauses. */
export function ReplayPane(): ReactNode {
  const document = useDocument();
  const { name } = useRoutineFile();
  const wanted = Number(useSearchParam('last'));
  const limit = COUNTS.find((count) => count === wanted) ?? DEFAULT_REPLAYED_RUNS;
  const text = useDocumentState((state) => state.text);
  const canRun = useDocumentState((state) => state.routine !== undefined);
  const source = usePaused(text);
  const query = useQuery({
    queryKey: ['replay', name, source, limit],
    queryFn: ({ signal }) => client.replay.run.mutate({ name, source, last: limit }, { signal }),
    enabled: canRun && source === text,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const isBusy = query.isFetching || source !== text;
  return (
    <section aria-label="Replay" className="flex min-h-0 flex-1 flex-col">
      <PaneBar className="h-auto min-h-10 py-1.5">
        <p role="status" className="min-w-0 flex-1">
          {canRun && query.data && query.data.runs.length > 0 && (
            <span className="mr-2 font-medium">{summaryOf(query.data)}</span>
          )}
          <span className="@max-2xl:hidden text-faint">
            Steps answer from the record, so nothing is called or spent.
          </span>
        </p>
        <Select
          aria-label="Runs to replay"
          className="h-7 w-32 shrink-0"
          value={limit}
          onChange={(event) => setSearchParams({ last: event.target.value })}
        >
          {COUNTS.map((count) => (
            <option key={count} value={count}>
              Last {count} runs
            </option>
          ))}
        </Select>
        <Button icon={RotateCw} busy={isBusy} disabled={!canRun} onClick={() => query.refetch()}>
          <span className="@max-md:sr-only">Replay again</span>
        </Button>
      </PaneBar>
      <div aria-busy={isBusy} className={cn('flex min-h-0 flex-1 flex-col overflow-auto', isBusy && 'opacity-60')}>
        {canRun || source !== text ? (
          <Loaded query={query} what="the replay" skeletonRows={3}>
            {(replay) =>
              replay.runs.length > 0 ? (
                <ReplayResults replay={replay} onShowStep={(id) => showStep(document, id)} />
              ) : (
                <EmptyState icon={History} title="There is no finished run to replay">
                  Once the routine has run, this shows what your changes would have done to those runs.
                </EmptyState>
              )
            }
          </Loaded>
        ) : (
          <HasErrors />
        )}
      </div>
    </section>
  );
}

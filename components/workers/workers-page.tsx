'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { PageHeader } from '@/components/shell/page-header';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Fact, Facts } from '@/components/ui/section';
import { TimeAgo } from '@/components/ui/time';
import type { Tone } from '@/components/ui/tone';
import { describeLoad, takesRuns, type WorkerReport } from '@/lib/workers/worker';

/** As often as workers describe themselves. */
const REFRESH_MS = 2_000;

const STATES: Record<WorkerReport['state'], { label: string; tone: Tone }> = {
  live: { label: 'Live', tone: 'good' },
  draining: { label: 'Draining', tone: 'warn' },
  lost: { label: 'Lost', tone: 'bad' },
};

export function WorkersPage(): ReactNode {
  const query = useQuery(api.workers.list.queryOptions(undefined, { refetchInterval: REFRESH_MS }));
  return (
    <>
      <PageHeader title="Workers" />
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-4xl flex-col gap-4 p-4 md:py-8">
          <Loaded query={query} what="the workers">
            {(workers) => (
              <>
                {!workers.some(takesRuns) && (
                  <Notice tone="warn" title="Nothing takes runs">
                    Runs, timers, decisions and cancels wait until a worker starts.
                  </Notice>
                )}
                <ul aria-label="Workers" className="grid gap-3 lg:grid-cols-2">
                  {workers.map((worker) => (
                    <WorkerCard key={worker.id} worker={worker} />
                  ))}
                </ul>
                <p className="text-muted text-xs">
                  To add a machine, run <code className="font-mono text-ink">routinely worker</code> there, with this
                  server's Postgres database and key.
                </p>
              </>
            )}
          </Loaded>
        </div>
      </div>
    </>
  );
}

function WorkerCard({ worker }: { worker: WorkerReport }): ReactNode {
  const { name, kind, state, host, version, labels, running, runs } = worker;
  return (
    <li aria-label={name} className="min-w-0 rounded-lg border bg-raised p-4">
      <div className="mb-3 flex items-center gap-2">
        <h2 className="truncate font-medium">{name}</h2>
        <span className="mr-auto text-faint text-xs">{kind}</span>
        <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
      </div>
      <Facts>
        <Fact name="Running">{describeLoad(worker)}</Fact>
        <Fact name="Labels">{labels.join(', ') || <span className="text-faint">None</span>}</Fact>
        <Fact name="Host">{host}</Fact>
        <Fact name="Version">{version}</Fact>
        <Fact name="Last seen">
          <TimeAgo at={worker.seen_at} />
        </Fact>
        {runs.length > 0 && (
          <Fact name="Runs">
            <span className="flex flex-wrap gap-x-3">
              {runs.map(({ id, routine }) => (
                <Link key={id} href={`/runs/${id}`} title={id} className="text-accent hover:underline">
                  {routine}
                </Link>
              ))}
              {running > runs.length && <span className="text-faint">and {running - runs.length} more</span>}
            </span>
          </Fact>
        )}
      </Facts>
    </li>
  );
}

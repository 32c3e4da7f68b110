'use client';

import { skipToken, useQuery } from '@tanstack/react-query';
import { ArrowLeftRight, GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, client, codeOf } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { liveRunKey } from '@/components/api/refresh';
import { PageHeader } from '@/components/shell/page-header';
import { STATUSES, StatusBadge } from '@/components/status/status';
import { Button } from '@/components/ui/button';
import { DiffView } from '@/components/ui/diff-view';
import { Select } from '@/components/ui/fields';
import { formatAgo } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Section } from '@/components/ui/section';
import { EmptyState, NotFound } from '@/components/ui/states';
import { TimeAgo } from '@/components/ui/time';
import { msBetween, type RunComparison, type ValueChange, verdictOf } from '@/lib/run/compare';
import type { RunSummary } from '@/lib/run/report';
import { standingOf } from '@/lib/run/standing';
import { isSettled } from '@/lib/run/status';
import { runPath } from '../run-path';
import { Changes, StepTable, spentOn } from './differences';

export function ComparePage(): ReactNode {
  const [a, b] = [useSearchParam('a'), useSearchParam('b')];
  const query = useQuery({
    queryKey: [...liveRunKey(b ?? ''), 'compare', a],
    queryFn: b ? () => client.runs.compare.query({ a, b }) : skipToken,
    // Pokes name B, and A may be under way too.
    refetchInterval: ({ state: { data } }) => (data && !isSettled(data.a.status) ? 2_000 : false),
  });
  const { data } = query;
  const swap = data && (
    <Button icon={ArrowLeftRight} onClick={() => setSearchParams({ a: data.b.id, b: data.a.id })}>
      Swap
    </Button>
  );
  return (
    <>
      <PageHeader parent={{ href: '/runs', label: 'Runs' }} title="Compare" actions={swap} />
      {!b ? (
        <EmptyState icon={GitCompareArrows} title="Choose a run">
          Open a run, and press “Compare”.
        </EmptyState>
      ) : codeOf(query.error) === 'NOT_FOUND' ? (
        <NotFound title="Nothing to compare" href="/runs" label="See all runs">
          {query.error?.message}
        </NotFound>
      ) : (
        <Loaded query={query} what="the comparison">
          {(comparison) => <Comparison comparison={comparison} />}
        </Loaded>
      )}
    </>
  );
}

function Comparison({ comparison }: { comparison: RunComparison }): ReactNode {
  const { a, b, definition } = comparison;
  const choose = (changes: { a: string } | { b: string }): void =>
    setSearchParams({ a: a.id, b: b.id, ...changes }, 'push');
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-5xl flex-col gap-5 p-4">
        <div className="grid gap-3 sm:grid-cols-2">
          <Side name="A" run={a} onChoose={(id) => choose({ a: id })} />
          <Side name="B" run={b} onChoose={(id) => choose({ b: id })} />
        </div>
        <Notice tone={comparison.first_difference ? 'warn' : 'neutral'}>{verdictOf(comparison)}</Notice>
        <h2 className="sr-only">Differences</h2>
        <Values title="Inputs" changes={comparison.inputs} />
        <Values title="Config" changes={comparison.config} />
        <Section title="Steps">
          <StepTable comparison={comparison} />
        </Section>
        <Values title="Outputs" changes={comparison.outputs} />
        {definition && (
          <Section title="Definition">
            <div className="flex h-80 overflow-hidden rounded-lg border">
              <DiffView before={definition.a} after={definition.b} beforeLabel="A" afterLabel="B" />
            </div>
          </Section>
        )}
      </div>
    </div>
  );
}

function Values({ title, changes }: { title: string; changes: ValueChange[] }): ReactNode {
  if (changes.length === 0) return null;
  return (
    <Section title={title}>
      <div className="rounded-lg border px-3 py-2">
        <Changes changes={changes} />
      </div>
    </Section>
  );
}

function Side({ name, run, onChoose }: { name: string; run: RunSummary; onChoose: (id: string) => void }): ReactNode {
  const recent = useQuery(api.runs.list.queryOptions({ routine: run.routine })).data?.items ?? [];
  const choices = recent.some(({ id }) => id === run.id) ? recent : [...recent, run];
  return (
    <section aria-label={`Run ${name}`} className="flex min-w-0 flex-col gap-2 rounded-lg border p-3">
      <div className="flex items-center gap-2">
        <h2 className="grid size-5 shrink-0 place-items-center rounded bg-pressed font-semibold text-xs">{name}</h2>
        <Link href={runPath(run.id)} className="truncate font-medium text-accent hover:underline">
          {run.routine}
        </Link>
        <StatusBadge status={run.status} />
        <span className="ml-auto shrink-0 text-faint text-xs tabular-nums">
          {spentOn(msBetween(run.started_at, run.ended_at), run.cost_usd)}
        </span>
      </div>
      <p className="text-muted text-xs">
        <TimeAgo at={run.created_at} /> by {[run.actor, ...standingOf(run)].join(' · ')}
      </p>
      <Select
        aria-label={`Choose run ${name}`}
        className="h-7 text-xs"
        value={run.id}
        onChange={(event) => onChoose(event.target.value)}
      >
        {choices.map(({ id, status, created_at, actor }) => (
          <option key={id} value={id}>
            {[id, STATUSES[status].label, formatAgo(Date.parse(created_at), Date.now()), actor].join(' · ')}
          </option>
        ))}
      </Select>
    </section>
  );
}

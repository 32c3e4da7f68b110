import { useQuery } from '@tanstack/react-query';
import { Activity, Play, Search, Workflow } from 'lucide-react';
import { agentPath } from '@/components/agents/agent-path';
import { api, messageOf } from '@/components/api/client';
import { useCan } from '@/components/api/use-can';
import { AgentIcon } from '@/components/graph/agent-icon';
import { headlineOf, KINDS } from '@/components/reviews/words';
import { LazyRunDialog } from '@/components/routines/lazy-run-dialog';
import { routinePath } from '@/components/routines/routine-path';
import { runPath } from '@/components/runs/run-path';
import { STATUSES, StatusIcon } from '@/components/status/status';
import { formatAgo } from '@/components/ui/format';
import { usePaused } from '@/components/ui/use-paused';
import { LIBRARY_SOURCE, summaryOf } from '@/lib/routine/agent-summary';
import type { Entry, Group } from './entries';
import type { PaletteProps } from './frame';

const MOST_REVIEWS = 1_000;
const MOST_RUNS = 5;
const PAUSE_MS = 150;
const RUN_ID = /^[0-9a-z]{16}$/;

interface Found {
  /** Whole lists, which the palette narrows. */
  named: Group[];
  /** The server has narrowed these. */
  runs: Group;
  note: string | undefined;
}

export function useFound(search: string, { onShow, onClose }: PaletteProps): Found {
  const canRun = useCan('operator');
  const text = usePaused(search, PAUSE_MS);
  const routines = useQuery(api.routines.list.queryOptions());
  const agents = useQuery(api.agents.list.queryOptions());
  const reviews = useQuery(api.reviews.list.queryOptions({ limit: MOST_REVIEWS }));
  const runs = useQuery(
    api.runs.list.queryOptions({ text, children: true, limit: MOST_RUNS }, { enabled: text !== '' }),
  );
  const isSearched = text === search && !runs.isPending;

  const listed = routines.data?.routines ?? [];
  const toOpen = listed.map(({ name, description }) => ({
    label: name,
    detail: description,
    icon: <Workflow />,
    href: routinePath(name),
  }));
  const toRun = listed
    .filter(({ errorCount }) => canRun && errorCount === 0)
    .map(({ name }) => ({
      label: `Run ${name}`,
      icon: <Play />,
      act: () => onShow(<LazyRunDialog name={name} onClose={onClose} />),
    }));
  const toDecide = (reviews.data?.items ?? []).map((review) => {
    const { icon: Icon, label } = KINDS[review.kind];
    return {
      key: review.id,
      label: headlineOf(review),
      detail: `${review.routine} · ${label}`,
      icon: <Icon />,
      href: `/reviews?${new URLSearchParams({ status: 'open', id: review.id })}`,
    };
  });
  const toTry = (agents.data?.agents ?? [])
    // The project's routines are agents too, and are listed already.
    .filter(({ agent }) => agent.kind !== 'routine' || agent.source === LIBRARY_SOURCE)
    .map(({ agent, home }) => ({
      key: agentPath(agent),
      label: agent.name,
      detail: home ? `in ${home.name}` : summaryOf(agent).description,
      icon: <AgentIcon name={agent.name} kind={agent.kind} />,
      href: agentPath(agent),
    }));

  const recent = (isSearched ? (runs.data?.items ?? []) : []).map((run) => ({
    key: run.id,
    label: run.routine,
    detail: `${STATUSES[run.status].label} · ${formatAgo(Date.parse(run.created_at), Date.now())} · ${run.id}`,
    icon: <StatusIcon status={run.status} />,
    href: runPath(run.id),
  }));
  const queries = [routines, agents, reviews];
  const isComplete = isSearched && queries.every(({ isPending }) => !isPending);
  const error = [...queries, runs].find((query) => query.error)?.error;
  return {
    named: [
      { title: 'Routines', entries: toOpen },
      { title: 'Start a run', entries: toRun },
      { title: 'Open reviews', entries: toDecide },
      { title: 'Agents', entries: toTry },
    ],
    // The last row waits for the rest, or it would be the selected one when they arrive.
    runs: { title: 'Runs', entries: [...byId(search, recent), ...(isComplete ? [searchAll(search)] : [])] },
    note: error ? `Some results are missing. ${messageOf(error)}` : search && !isComplete ? 'Searching…' : undefined,
  };
}

/** A search stops before it reaches old runs, so a whole id leads to its run without one. */
function byId(search: string, found: Entry[]): Entry[] {
  if (!RUN_ID.test(search) || found.some(({ key }) => key === search)) return found;
  return [...found, { key: search, label: `Open the run ${search}`, icon: <Activity />, href: runPath(search) }];
}

function searchAll(text: string): Entry {
  return { label: `Search all runs for "${text}"`, icon: <Search />, href: `/runs?${new URLSearchParams({ text })}` };
}

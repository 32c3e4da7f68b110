import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { StatusBadge } from '@/components/status/status';
import { CopyButton } from '@/components/ui/copy-button';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Fact } from '@/components/ui/section';
import { describeLimit } from '@/lib/run/slot';
import { describeWorkspace } from '@/lib/run/workspace';
import type { Run } from '../use-run';

/** The line moves with other runs, of which this page hears nothing. */
const LINE_REFRESH_MS = 2_000;

function RunLink({ id }: { id: string }): ReactNode {
  return (
    <Link href={`/runs/${id}`} className="font-mono text-accent text-xs hover:underline">
      {id}
    </Link>
  );
}

export function SlotNotice({ run: { origin, state } }: { run: Run }): ReactNode {
  const enabled = state.status === 'queued' && state.routine.concurrency !== undefined;
  const options = api.runs.slot.queryOptions({ id: origin.id }, { enabled, refetchInterval: LINE_REFRESH_MS });
  const wait = useQuery(options).data;
  if (state.isCancelled && state.replacedBy) {
    return (
      <Notice tone="neutral" title="Replaced by a newer run">
        <RunLink id={state.replacedBy} /> cancelled this one, as "cancel_previous" asks.
      </Notice>
    );
  }
  if (!enabled || !wait) return null;
  return (
    <Notice tone="neutral" title="Waiting for a slot">
      <p>{describeLimit(wait)}</p>
      <ul className="mt-1.5 space-y-1">
        {wait.holders.map(({ id, status, is_stranded }) => (
          <li key={id} className="flex flex-wrap items-center gap-x-2">
            <span className="text-muted">Held by</span>
            <RunLink id={id} />
            <StatusBadge status={status} />
            {is_stranded && <span className="text-muted text-xs">No process drives it.</span>}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

export function WorkspaceFacts({ run: { origin, state } }: { run: Run }): ReactNode {
  const { workspace } = state;
  if (!workspace) return null;
  const { ref, commit } = workspace;
  const { text, place } = describeWorkspace(origin.id, workspace);
  return (
    <>
      <Fact name="Commit">
        <span className="flex h-5 items-center gap-1 text-xs">
          <span className="font-mono">{commit.slice(0, 12)}</span>
          <CopyButton label="Copy the commit" text={() => commit} />
          {ref !== commit && (
            <span title={ref} className="truncate text-muted">
              {ref}
            </span>
          )}
        </span>
      </Fact>
      <Fact name="Workspace">
        <p className="wrap-anywhere">{text}</p>
        {place && (
          <span className="flex h-6 items-center gap-1">
            <span title={place} className="truncate font-mono text-muted text-xs">
              {place}
            </span>
            <CopyButton label={workspace.state === 'saved' ? 'Copy the ref' : 'Copy the folder'} text={() => place} />
          </span>
        )}
      </Fact>
    </>
  );
}

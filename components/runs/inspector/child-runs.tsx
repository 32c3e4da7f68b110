import { useQuery } from '@tanstack/react-query';
import { ArrowUpRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { STATUSES, StatusIcon } from '@/components/status/status';
import { Section } from '@/components/ui/section';
import { TimeAgo } from '@/components/ui/time';
import { runPath } from '../run-path';

const SHOWN = 5;

/** The newest runs that a run has started, or one step of it. */
export function ChildRuns({ parent, step }: { parent: string; step?: string }): ReactNode {
  const query = useQuery(api.runs.list.queryOptions({ parent, step, limit: SHOWN }));
  if (query.data?.items.length === 0) return null;
  const all = query.data?.next_cursor && (
    <Link href={`/runs?parent=${parent}`} prefetch={false} className="text-accent text-xs hover:underline">
      All child runs
    </Link>
  );
  return (
    <Section title={query.data?.items.length === 1 ? 'Child run' : 'Child runs'} aside={all}>
      <Loaded query={query} what="the child runs" skeletonRows={1}>
        {({ items }) => (
          <ul className="divide-y overflow-hidden rounded-lg border">
            {items.map((child) => (
              <li key={child.id}>
                <Link
                  href={runPath(child.id)}
                  prefetch={false}
                  className="flex items-center gap-2 px-3 py-2 hover:bg-hover focus-visible:-outline-offset-2"
                >
                  <StatusIcon status={child.status} />
                  <span className="truncate font-medium">{child.routine}</span>
                  <span className="flex-1 truncate text-faint text-xs">
                    {STATUSES[child.status].label}
                    {step === undefined && ` · ${child.parent?.step}`}
                  </span>
                  <span className="shrink-0 text-faint text-xs">
                    <TimeAgo at={child.created_at} />
                  </span>
                  <ArrowUpRight className="size-3.5 shrink-0 text-faint" />
                </Link>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { client, queryClient } from '@/components/api/client';
import { liveLogKey } from '@/components/api/refresh';
import type { RowRange } from '@/components/ui/scroll-geometry';
import type { LogLine } from '@/lib/run/log';

/** A run's log, or one step's. */
export interface LogScope {
  id: string;
  step: string | undefined;
}

/** Lines by their position in the scope. */
export interface LogWindow {
  from: number;
  lines: LogLine[];
}

export interface LogTail extends LogWindow {
  total: number;
}

const TAIL_LINES = 200;
const PAGE_LINES = 200;
export const MAX_MATCHES = 10_000;

/** The count and the last lines arrive together, so a log that is followed never shows a blank row. */
export function useLogTail(scope: LogScope): UseQueryResult<LogTail> {
  const queryKey = [...liveLogKey(scope.id), 'tail', scope.step];
  return useQuery({
    queryKey,
    structuralSharing: false,
    queryFn: async ({ signal }): Promise<LogTail> => {
      const known = queryClient.getQueryData<LogTail>(queryKey) ?? { from: 0, lines: [], total: 0 };
      const next = await client.logs.read.query({ ...scope, from: known.total, limit: TAIL_LINES }, { signal });
      if (next.total - known.total > TAIL_LINES) {
        const from = next.total - TAIL_LINES;
        const { lines } = await client.logs.read.query({ ...scope, from, limit: TAIL_LINES }, { signal });
        return { from, lines, total: from + lines.length };
      }
      if (next.lines.length === 0) return known;
      const total = known.total + next.lines.length;
      const lines = [...known.lines, ...next.lines].slice(-TAIL_LINES);
      return { from: total - lines.length, lines, total };
    },
  });
}

/** The pages that hold these rows. Lines never change, so a page is fetched once. */
export function useLogWindow(scope: LogScope, { first, end }: RowRange, tail: LogTail): UseQueryResult<LogWindow> {
  const from = Math.floor(first / PAGE_LINES) * PAGE_LINES;
  const limit = Math.min(Math.ceil(end / PAGE_LINES) * PAGE_LINES, tail.total) - from;
  return useQuery({
    queryKey: ['log-window', scope, from, limit],
    enabled: first < tail.from,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 20_000,
    placeholderData: (previous) => previous,
    queryFn: async ({ signal }) => ({
      from,
      lines: (await client.logs.read.query({ ...scope, from, limit }, { signal })).lines,
    }),
  });
}

interface Matches {
  lines: LogLine[];
  cursor?: number;
}

/** At each change, only the lines that are new are searched. */
export function useLogSearch(scope: LogScope, text: string): UseQueryResult<Matches> {
  const queryKey = [...liveLogKey(scope.id), 'search', scope.step, text];
  return useQuery({
    queryKey,
    enabled: text !== '',
    structuralSharing: false,
    gcTime: 20_000,
    queryFn: async ({ signal }): Promise<Matches> => {
      let found = queryClient.getQueryData<Matches>(queryKey) ?? { lines: [] };
      for (let more = true; more && found.lines.length < MAX_MATCHES; ) {
        const page = await client.logs.search.query({ ...scope, text, after: found.cursor }, { signal });
        found = { lines: found.lines.concat(page.lines).slice(0, MAX_MATCHES), cursor: page.cursor };
        more = page.more;
      }
      return found;
    },
  });
}

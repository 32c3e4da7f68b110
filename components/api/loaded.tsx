import type { ReactNode } from 'react';
import { ErrorState, Skeleton } from '@/components/ui/states';
import { codeOf, messageOf } from './client';

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: { message: string } | null; refetch: () => unknown };
  /** Completes "Could not load …". */
  what: string;
  skeletonRows?: number;
  /** For content that is no list. */
  skeleton?: ReactNode;
  notFound?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** A query's loading and error states. Data that was loaded stays on screen while the server is away. */
export function Loaded<Data>({
  query,
  what,
  skeletonRows,
  skeleton,
  notFound,
  children,
}: LoadedProps<Data>): ReactNode {
  if (notFound && codeOf(query.error) === 'NOT_FOUND') return notFound;
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return skeleton ?? <Skeleton rows={skeletonRows} />;
  return <ErrorState title={`Could not load ${what}`} message={messageOf(query.error)} onRetry={query.refetch} />;
}

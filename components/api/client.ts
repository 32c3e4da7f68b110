import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { createTRPCClient, httpLink, httpSubscriptionLink, isTRPCClientError, splitLink } from '@trpc/client';
import type { inferRouterOutputs } from '@trpc/server';
import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query';
import type { AppRouter } from '@/server/api/router';

export type Outputs = inferRouterOutputs<AppRouter>;

const url = '/api/trpc';

export const client = createTRPCClient<AppRouter>({
  links: [
    splitLink({
      condition: (operation) => operation.type === 'subscription',
      true: httpSubscriptionLink({ url }),
      // Not batched: a 16 MB value or a long search must not hold up a run's events.
      false: httpLink({ url }),
    }),
  ],
});

// One cache for the module is safe, because nothing is fetched while Next renders on the server.
export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: leaveIfSignedOut }),
  mutationCache: new MutationCache({ onError: leaveIfSignedOut }),
  defaultOptions: {
    // A server on this machine answers even when the browser believes that it is offline.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 2 && codeOf(error) === undefined },
    mutations: { networkMode: 'always' },
  },
});

export const api = createTRPCOptionsProxy<AppRouter>({ client, queryClient });

/** Undefined when the server gave no answer. */
export function codeOf(error: unknown): string | undefined {
  return isTRPCClientError<AppRouter>(error) ? error.data?.code : undefined;
}

export const NO_ANSWER = 'The server did not answer. Check that "routinely serve" is running.';

export function messageOf(error: { message: string }): string {
  return isTRPCClientError(error) && !error.data ? NO_ANSWER : error.message;
}

export function leaveIfSignedOut(error: unknown): void {
  if (codeOf(error) !== 'UNAUTHORIZED') return;
  location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
}

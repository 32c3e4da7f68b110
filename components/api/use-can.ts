import { useQuery } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import { hasRole, type Role } from '@/lib/roles';
import { api, type Outputs } from './client';

const neverChanges = () => () => {};

export function useMeQuery() {
  return useQuery(api.session.me.queryOptions(undefined, { staleTime: 60_000 }));
}

/** Undefined until it is loaded. */
export function useMe(): Outputs['session']['me'] | undefined {
  // The sidebar may have loaded it before a page hydrates, and that page's HTML was made without it.
  const isHydrated = useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
  const { data } = useMeQuery();
  return isHydrated ? data : undefined;
}

/** Only decides what is offered: the server checks the role itself. */
export function useCan(needed: Role): boolean {
  const me = useMe();
  return me !== undefined && hasRole(me.role, needed);
}

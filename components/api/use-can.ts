import { useQuery } from '@tanstack/react-query';
import { hasRole, type Role } from '@/lib/roles';
import { api, type Outputs } from './client';

/** Undefined until it is loaded. */
export function useMe(): Outputs['session']['me'] | undefined {
  return useQuery(api.session.me.queryOptions(undefined, { staleTime: 60_000 })).data;
}

/** Only decides what is offered: the server checks the role itself. */
export function useCan(needed: Role): boolean {
  const me = useMe();
  return me !== undefined && hasRole(me.role, needed);
}

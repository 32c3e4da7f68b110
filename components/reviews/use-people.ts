import { useQuery } from '@tanstack/react-query';
import { api } from '@/components/api/client';

/** Someone alone is not shown what only a team needs. */
export function usePeople() {
  const people = useQuery(api.people.directory.queryOptions(undefined, { staleTime: 60_000 })).data?.people ?? [];
  return { people, isTeam: people.length > 1 };
}

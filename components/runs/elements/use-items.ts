import { useQuery } from '@tanstack/react-query';
import { api } from '@/components/api/client';
import type { Json } from '@/lib/json';
import type { Elements } from '@/lib/run/elements';
import { blobReferenceIn } from '@/lib/run/references';

const MAX_FETCHED_BYTES = 4_000_000;

/** The list of a `for_each`. A large one is fetched, and a huge one is done without. */
export function useItems(runId: string, elements: Elements | undefined): Json[] | undefined {
  const blob = elements?.items === undefined ? undefined : blobReferenceIn(elements.items);
  const query = useQuery(
    api.runs.value.queryOptions(
      { id: runId, hash: blob?.hash ?? '' },
      {
        enabled: blob !== undefined && blob.bytes <= MAX_FETCHED_BYTES,
        staleTime: Number.POSITIVE_INFINITY,
        structuralSharing: false,
      },
    ),
  );
  const items: unknown = blob ? query.data : elements?.items;
  return Array.isArray(items) ? items : undefined;
}

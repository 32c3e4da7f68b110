import { useQuery } from '@tanstack/react-query';
import { api, queryClient } from '@/components/api/client';
import type { Protection } from '@/lib/publishing/publishing';

/** Undefined for a routine that is not protected. All who ask share one request. */
export function useProtection(name: string): Protection | undefined {
  const select = (all: Protection[]): Protection | undefined => all.find(({ routine }) => routine === name);
  return useQuery(api.publishing.list.queryOptions(undefined, { select, staleTime: 1_000 })).data;
}

/** Newest first. They outlast the protection. */
export function usePublications(name: string) {
  return useQuery(api.publishing.history.queryOptions({ name }));
}

/** Whether anything that it consists of differs from what runs. */
export function hasChanges({ hasDraft, changedFiles }: Protection): boolean {
  return hasDraft || changedFiles.length > 0;
}

/** Answers once the page shows the change, which the server's own news of it would do a moment later. */
export async function refreshPublishing(): Promise<void> {
  const parts = [api.publishing, api.files, api.reviews];
  await Promise.all(parts.map((part) => queryClient.invalidateQueries({ queryKey: part.pathKey() })));
}

import { setSearchParams } from '@/components/ui/search-params';

export function downloadPath(runId: string, name: string): string {
  return `/api/v1/runs/${runId}/artifacts/${encodeURIComponent(name)}`;
}

export function showArtifact(name: string | undefined): void {
  setSearchParams({ artifact: name });
}

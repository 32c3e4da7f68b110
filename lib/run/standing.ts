import { DEFAULT_ENVIRONMENT } from '../environments';
import type { RunOrigin, RunSummary } from './report';

export function shortCommit(commit: string): string {
  return commit.slice(0, 7) + (commit.endsWith('-dirty') ? '-dirty' : '');
}

/** What a list says of a run's hold, definition and environment. The usual environment goes without saying. */
export function standingOf({
  version,
  commit,
  environment,
  is_draft,
  is_held,
}: RunOrigin & Pick<RunSummary, 'is_held'>): string[] {
  const parts = [
    is_held && 'held since a restore',
    is_draft && 'draft',
    version && `v${version}`,
    commit && shortCommit(commit),
    environment !== DEFAULT_ENVIRONMENT && environment,
  ];
  return parts.flatMap((part) => part || []);
}

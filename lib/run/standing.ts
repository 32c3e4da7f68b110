import { DEFAULT_ENVIRONMENT } from '../environments';
import type { RunOrigin } from './report';

export function shortCommit(commit: string): string {
  return commit.slice(0, 7) + (commit.endsWith('-dirty') ? '-dirty' : '');
}

/** What a list says of a run's definition and environment. The usual environment goes without saying. */
export function standingOf({ version, commit, environment, is_draft }: RunOrigin): string[] {
  const parts = [
    is_draft && 'draft',
    version && `v${version}`,
    commit && shortCommit(commit),
    environment !== DEFAULT_ENVIRONMENT && environment,
  ];
  return parts.flatMap((part) => part || []);
}

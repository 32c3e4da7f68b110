import { formatCount } from './words';

/** In days after a run's end. What is not named is kept for ever, and a log never outlives its run. */
export interface Retention {
  runs?: number;
  logs?: number;
}

export interface Pruned {
  runs: number;
  /** Of runs that stay. */
  logs: number;
}

export const PRUNED_LOG = 'The log from here on was pruned, under the project’s "retention".';

export function describeRetention({ runs, logs }: Retention): string {
  return `runs for ${runs ? formatCount(runs, 'day') : 'ever'}${logs ? ` and their logs for ${formatCount(logs, 'day')}` : ''}`;
}

export function describePruned({ runs, logs }: Pruned): string {
  return formatCount(runs, 'run') + (logs > 0 ? ` and ${formatCount(logs, 'more log')}` : '');
}

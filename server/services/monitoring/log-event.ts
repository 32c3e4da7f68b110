import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import type { JsonObject } from '@/lib/json';
import type { RunEvent } from '@/lib/run/events';
import type { StoredRun } from '@/server/engine/run-context';
import { type LogLevel, logRecord } from '@/server/platform/log';

/** Names and types only: inputs, outputs and error text stay in the run, where reading them takes a role. */
export function logEvent(run: StoredRun, event: RunEvent): void {
  const log = (level: LogLevel, message: string, fields: JsonObject = {}): void => {
    const about = {
      run: run.id,
      routine: run.snapshot.routine.name,
      environment: run.environment ?? DEFAULT_ENVIRONMENT,
      ...(run.snapshot.standing?.isDraft && { draft: true }),
    };
    logRecord(level, message, { event: event.type, ...about, ...fields });
  };
  if (event.type === 'run.claimed') {
    log('info', run.events.length > 0 ? 'run continued' : 'run started', { trigger: run.trigger });
  } else if (event.type === 'run.ended') {
    const fields = { status: event.status, error_type: event.error?.type ?? null };
    log(event.status === 'failed' ? 'error' : 'info', `run ${event.status}`, fields);
  } else if (event.type === 'heal.decided') {
    const { errorType, outcome } = event.heal;
    const action = 'remedy' in event.heal ? event.heal.remedy.action : null;
    log('warn', 'attempt failed', { step: event.step, error_type: errorType, outcome, action });
  } else if (event.type === 'review.opened' && !event.joins) {
    log('info', 'review opened', { step: event.step, review: event.review.id, kind: event.review.kind });
  } else if (event.type === 'review.closed' && !event.passesTo) {
    log('info', 'review closed', { step: event.step, review: event.id, outcome: event.outcome });
  }
}

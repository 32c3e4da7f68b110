import type { RunStatus } from '@/lib/run/status';
import { messageOf, outageIn, UserError } from '@/server/platform/errors';
import { harmless, printJson } from './terminal';

export const EXIT = { succeeded: 0, failed: 1, invalid: 2, parked: 3 } as const;

export function exitCodeOf(status: RunStatus): number {
  if (status === 'succeeded') return EXIT.succeeded;
  return status === 'waiting' || status === 'needs_review' ? EXIT.parked : EXIT.failed;
}

// A reader that has seen enough, such as `head`, must not take a run down with it.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

export async function exit(code: number): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit(code);
}

export function reportFailure(thrown: unknown, json: boolean | undefined): number {
  const outage = outageIn(thrown);
  const error = outage ? new UserError('unavailable', outage.message) : thrown;
  console.error(`error: ${harmless(messageOf(error))}`);
  if (process.env.ROUTINELY_DEBUG && error instanceof Error) console.error(error.stack);
  else if (!(error instanceof UserError)) console.error('Set ROUTINELY_DEBUG=1 to see where this came from.');
  if (json) printFailureJson(error);
  const isUsersFault = error instanceof UserError && ['invalid', 'not-found', 'conflict'].includes(error.kind);
  return isUsersFault ? EXIT.invalid : EXIT.failed;
}

export function printFailureJson(error: unknown): void {
  const { kind, problems } = error instanceof UserError ? error : { kind: 'internal', problems: [] };
  printJson({ error: { code: kind, message: messageOf(error), problems } });
}

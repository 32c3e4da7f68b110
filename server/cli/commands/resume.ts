import { type CommonOptions, withClient } from '../connect';
import { attend, presentOf, topOf } from '../follow';
import type { ProgressOptions } from '../progress';
import { callerCredentials, callerEnvironment } from '../run-request';

export async function resume(
  id: string,
  options: CommonOptions & ProgressOptions & { from?: string[]; wait?: boolean; envFile?: string },
): Promise<number> {
  const env = await callerEnvironment(options);
  return withClient({ ...options, runsSteps: true }, async (client) => {
    const present = await presentOf(client, id);
    const top = await topOf(client, id, present);
    // With no step named there is nothing to send to a run that needs review, unless it is held. Its outcome says what to do.
    if (
      options.from ||
      present.state.status !== 'needs_review' ||
      (await client.runs.placement.query({ id })).is_held
    ) {
      await client.runs.resume.mutate({ id, from: options.from, ...callerCredentials(present.state.routine, env, {}) });
    }
    return attend(client, ...top, options);
  });
}

import { type CommonOptions, isRemote, withClient } from '../connect';
import { EXIT } from '../exit';
import { attend, follow, presentOf, topOf } from '../follow';
import type { ProgressOptions } from '../progress';

export function cancel(id: string, options: CommonOptions & ProgressOptions): Promise<number> {
  return withClient(options, async (client) => {
    const present = await presentOf(client, id);
    const [top, topPresent] = await topOf(client, id, present);
    await client.runs.cancel.mutate({ id });
    await attend(client, id, present, { ...options, wait: true });
    // With no server, only this command can take the news up to the runs above.
    if (top !== id && !isRemote()) {
      await follow(client, top, topPresent, 'idle', () => {});
    }
    return EXIT.succeeded;
  });
}

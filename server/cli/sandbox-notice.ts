import type { Role } from '@/lib/roles';
import { firstAuthorNotice } from '@/lib/sandbox';
import { type CommonOptions, withClient } from './connect';
import { harmless } from './terminal';

/** `withClient`, for a command that gives a role. It says on stderr what the first author changes. */
export const givingRole = <Result>(
  options: CommonOptions & { role?: Role },
  give: Parameters<typeof withClient<Result>>[1],
): Promise<Result> =>
  withClient(options, async (client, ...rest) => {
    const notice = options.role === 'author' && firstAuthorNotice(await client.sandbox.status.query());
    const result = await give(client, ...rest);
    if (notice) console.error(harmless(notice));
    return result;
  });

import { UserError } from '@/server/platform/errors';
import type { PublishRequests } from './decide-publish';

function refuse(): never {
  throw new UserError('unavailable', 'This server cannot publish.');
}

/** Publishing puts its implementation here. */
export const publishRequests: PublishRequests = { show: refuse, publish: refuse };

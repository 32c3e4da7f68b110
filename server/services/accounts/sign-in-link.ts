import { UserError } from '@/server/platform/errors';
import type { App } from '../app';
import { readPagesUrl } from '../settings/pages-url';
import { OWNER } from './directory';
import { passwordHashOf } from './passwords';

export const SIGN_IN_PATH = '/api/auth/sign-in';

export async function requirePagesUrl({ database }: App): Promise<string> {
  const pagesUrl = await readPagesUrl(database);
  if (pagesUrl) return pagesUrl;
  throw new UserError('unavailable', 'No server has run here yet, so a link has no address. Run "routinely serve".');
}

/** Whether a link is the owner's only way in. */
export async function ownerNeedsLink({ database: { prisma } }: App): Promise<boolean> {
  return (await prisma.user.count({ where: { name: OWNER } })) > 0 && !(await passwordHashOf(prisma, OWNER));
}

export async function createSignInLink(app: App): Promise<string> {
  const pagesUrl = await requirePagesUrl(app);
  const owner = await app.database.prisma.user.findUnique({ where: { name: OWNER } });
  if (!owner) {
    throw new UserError('not-found', 'The owner was removed. "routinely people recover NAME" lets an admin in.');
  }
  return `${pagesUrl}${SIGN_IN_PATH}?token=${await (await app.accounts()).createSignInToken(owner.email)}`;
}

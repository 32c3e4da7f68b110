import { basename } from 'node:path';
import { z } from 'zod';
import { UserError } from '@/server/platform/errors';
import { VERSION } from '@/server/platform/package';
import { OWNER } from '@/server/services/accounts/directory';
import { changePassword, passwordHashOf } from '@/server/services/accounts/passwords';
import { changePerson } from '@/server/services/accounts/people';
import { createSignInLink, ownerNeedsLink } from '@/server/services/accounts/sign-in-link';
import { listSignIns, revokeSignIn } from '@/server/services/accounts/sign-ins';
import { createToken, listTokens, revokeTokens } from '@/server/services/accounts/tokens';
import { audit } from '@/server/services/audit/audit';
import { type Context, procedureFor, router } from '../trpc';
import { displayName, newPassword, role, tokenLifetime } from './account-inputs';
import { name } from './inputs';

export const session = router({
  me: procedureFor('viewer').query(({ ctx: { actor, app } }) => ({
    name: actor.name,
    role: actor.role,
    kind: actor.kind,
    groups: actor.groups,
    project: basename(app.settings.projectDir),
    version: VERSION,
  })),
  createLink: procedureFor('admin').mutation(async ({ ctx: { actor, app } }) => {
    if (actor.name !== OWNER && !(await ownerNeedsLink(app))) {
      throw new UserError('conflict', 'This link would sign you in as the owner. Use "routinely people reset NAME".');
    }
    const link = await createSignInLink(app);
    await audit(app, actor, { action: 'sign_in.link_made', subject: OWNER });
    return link;
  }),
});

/** An admin's view: the services' tokens, and everyone's personal ones. */
export const tokens = router({
  list: procedureFor('admin').query(({ ctx }) => listTokens(ctx.app)),
  create: procedureFor('admin')
    .input(z.object({ name, role, expires: tokenLifetime }))
    .mutation(({ ctx, input }) => createToken(ctx.app, ctx.actor, 'service', { ...input, seconds: input.expires })),
  revoke: procedureFor('admin')
    .input(z.object({ name }))
    .mutation(({ ctx, input }) => revokeTokens(ctx.app, ctx.actor, input.name)),
});

/** Otherwise a token could give itself a longer life or a higher role. */
function refuseTokens({ via }: Context): void {
  if (via === 'api') throw new UserError('invalid', 'A token cannot do this. Sign in, and open Settings, Account.');
}

/** The caller's own. */
export const account = router({
  get: procedureFor('viewer').query(async ({ ctx: { actor, app } }) => ({
    hasPassword: Boolean(await passwordHashOf(app.database.prisma, actor.name)),
    tokens: await listTokens(app, actor.name),
    signIns: await listSignIns(app, actor),
  })),
  rename: procedureFor('viewer')
    .input(z.object({ displayName }))
    .mutation(({ ctx, input }) => changePerson(ctx.app, ctx.actor, ctx.actor.name, input)),
  setPassword: procedureFor('viewer')
    .input(z.object({ password: newPassword, current: z.string().max(1024).optional() }))
    .mutation(({ ctx, input }) => {
      refuseTokens(ctx);
      return changePassword(ctx.app, ctx.actor, input.password, input.current);
    }),
  createToken: procedureFor('viewer')
    .input(z.object({ name, role: role.optional(), expires: tokenLifetime }))
    .mutation(({ ctx, input: { name, role = ctx.actor.role, expires } }) => {
      refuseTokens(ctx);
      return createToken(ctx.app, ctx.actor, 'person', { name, role, seconds: expires });
    }),
  revokeToken: procedureFor('viewer')
    .input(z.object({ id: name }))
    .mutation(({ ctx, input }) => revokeTokens(ctx.app, ctx.actor, input.id, ctx.actor.name)),
  revokeSignIn: procedureFor('viewer')
    .input(z.object({ id: name }))
    .mutation(({ ctx, input }) => revokeSignIn(ctx.app, ctx.actor, input.id)),
});

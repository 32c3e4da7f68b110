import { z } from 'zod';
import { readDirectory } from '@/server/services/accounts/directory';
import { changeGroup, deleteGroup } from '@/server/services/accounts/groups';
import { createResetLink, invite, listLinks, revokeLink } from '@/server/services/accounts/links';
import { changePerson, removePerson } from '@/server/services/accounts/people';
import { signOutEverywhere } from '@/server/services/accounts/sign-ins';
import { procedureFor, router } from '../trpc';
import { displayName, email, lifetime, names, role } from './account-inputs';
import { name } from './inputs';

/** `person` is a name or an address. */
const aboutPerson = () => procedureFor('admin').input(z.object({ person: name }));

export const invitation = z.strictObject({
  email,
  name: name.optional(),
  role: role.default('viewer'),
  groups: names.default([]),
  expires: lifetime(30).prefault('7d'),
});

export const people = router({
  directory: procedureFor('viewer').query(({ ctx }) => readDirectory(ctx.app.database)),
  links: procedureFor('admin').query(({ ctx }) => listLinks(ctx.app)),
  invite: procedureFor('admin')
    .input(invitation)
    .mutation(({ ctx, input }) => invite(ctx.app, ctx.actor, { ...input, seconds: input.expires })),
  change: procedureFor('admin')
    .input(z.strictObject({ role, groups: names, email, displayName }).partial().extend({ person: name }))
    .mutation(({ ctx, input: { person, ...change } }) => changePerson(ctx.app, ctx.actor, person, change)),
  remove: aboutPerson().mutation(({ ctx, input }) => removePerson(ctx.app, ctx.actor, input.person)),
  resetLink: aboutPerson().mutation(({ ctx, input }) => createResetLink(ctx.app, ctx.actor, input.person)),
  revokeLink: aboutPerson().mutation(({ ctx, input }) => revokeLink(ctx.app, ctx.actor, input.person)),
  signOut: aboutPerson().mutation(({ ctx, input }) => signOutEverywhere(ctx.app, ctx.actor, input.person)),
  changeGroup: procedureFor('admin')
    .input(z.object({ name, add: names.optional(), remove: names.optional() }))
    .mutation(({ ctx, input }) => changeGroup(ctx.app, ctx.actor, input.name, input)),
  deleteGroup: procedureFor('admin')
    .input(z.object({ name }))
    .mutation(({ ctx, input }) => deleteGroup(ctx.app, ctx.actor, input.name)),
});

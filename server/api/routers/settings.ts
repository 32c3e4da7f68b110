import { z } from 'zod';
import { MODEL_ALIASES, PROVIDER_KINDS } from '@/lib/providers/profile';
import { SANDBOX_MODES } from '@/lib/sandbox';
import { audit } from '@/server/services/audit/audit';
import { checkNotifications } from '@/server/services/notifications/notices';
import { checkDatabase, checkProject, checkProvider, checkSandbox } from '@/server/services/settings/checkup';
import { testConnection } from '@/server/services/settings/connection';
import { checkExposure } from '@/server/services/settings/exposure';
import {
  changeProvider,
  listProviders,
  serverProviderSources as sourcesOf,
} from '@/server/services/settings/providers';
import { changeSandbox, sandboxStatus } from '@/server/services/settings/sandbox';
import { grantTrust, listTrust, revokeTrust } from '@/server/services/settings/trust';
import { changeTrust } from '@/server/services/settings/trust-audit';
import { checkWorkers } from '@/server/services/workers/check';
import { procedureFor, router } from '../trpc';
import { name } from './inputs';

const dollars = z.number().min(0).max(1e6);

const profile = z.object({
  kind: z.enum(PROVIDER_KINDS),
  baseUrl: z.string().min(1).max(2_000).optional(),
  keySecret: z
    .string()
    .regex(/^(?![a-zA-Z\d]{28})[A-Za-z_]\w{0,99}$/, 'must be the name of a variable, never the key itself')
    .optional(),
  models: z.partialRecord(z.enum(MODEL_ALIASES), name),
  prices: z.record(
    name,
    z.object({ input: dollars, output: dollars, cacheRead: dollars.optional(), cacheWrite: dollars.optional() }),
  ),
  contextTokens: z.number().int().optional(),
});

const ids = z.array(z.string().regex(/^[\da-f]{64}$/));

export const providers = router({
  list: procedureFor('viewer').query(async ({ ctx }) => listProviders(await sourcesOf(ctx.app))),
  save: procedureFor('admin')
    .input(z.object({ name, profile, isNew: z.boolean() }))
    .mutation(async ({ ctx, input: { isNew, ...saved } }) => {
      await changeProvider(ctx.app, { type: 'save', ...saved }, { isNew });
      // Not its address, which may hold a key.
      await audit(ctx.app, ctx.actor, {
        action: 'provider.saved',
        subject: saved.name,
        detail: { kind: saved.profile.kind },
      });
    }),
  remove: procedureFor('admin')
    .input(z.object({ name }))
    .mutation(async ({ ctx, input }) => {
      await changeProvider(ctx.app, { type: 'remove', ...input });
      await audit(ctx.app, ctx.actor, { action: 'provider.removed', subject: input.name });
    }),
  makeDefault: procedureFor('admin')
    .input(z.object({ name }))
    .mutation(async ({ ctx, input }) => {
      await changeProvider(ctx.app, { type: 'make-default', ...input });
      await audit(ctx.app, ctx.actor, { action: 'provider.made_default', subject: input.name });
    }),
  test: procedureFor('admin')
    .input(z.object({ name }))
    .mutation(async ({ ctx: { app }, input }) => testConnection(input.name, await sourcesOf(app))),
});

export const trust = router({
  /** A definition may hold a written-out token, and an author can read the files anyway. */
  list: procedureFor('author').query(async ({ ctx }) => listTrust(await ctx.app.project())),
  grant: procedureFor('admin')
    .input(z.object({ ids }))
    .mutation(({ ctx: { app, actor }, input }) =>
      changeTrust(app, actor, (project) => grantTrust(project, input.ids, actor.name)),
    ),
  revoke: procedureFor('admin')
    .input(z.object({ ids: ids.or(z.literal('all')) }))
    .mutation(({ ctx: { app, actor }, input }) =>
      changeTrust(app, actor, (project) => revokeTrust(project, input.ids)),
    ),
});

const folders = z.array(z.string().regex(/^[^\0\n]{1,1000}$/, 'must be a path')).max(50);

export const sandbox = router({
  status: procedureFor('viewer').query(({ ctx }) => sandboxStatus(ctx.app.database)),
  change: procedureFor('admin')
    .input(z.object({ mode: z.enum(SANDBOX_MODES), readable: folders, writable: folders }).partial())
    .mutation(({ ctx, input }) => changeSandbox(ctx.app, ctx.actor, input)),
});

export const doctor = router({
  database: procedureFor('viewer').query(({ ctx }) => checkDatabase(ctx.app)),
  notifications: procedureFor('viewer').query(({ ctx }) => checkNotifications(ctx.app, ctx.actor)),
  workers: procedureFor('viewer').query(({ ctx }) => checkWorkers(ctx.app)),
  exposure: procedureFor('viewer').query(({ ctx }) => checkExposure(ctx.app, ctx.actor)),
  all: procedureFor('viewer').query(async ({ ctx: { app, actor } }) => [
    await checkDatabase(app),
    await checkSandbox(await sandboxStatus(app.database)),
    checkProvider(await sourcesOf(app)),
    checkProject(await app.project()),
    ...(await checkWorkers(app)),
    ...(await checkExposure(app, actor)),
    ...(await checkNotifications(app, actor)),
  ]),
});

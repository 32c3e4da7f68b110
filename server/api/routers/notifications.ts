import { z } from 'zod';
import { NOTICE_STATUSES } from '@/lib/notifications/channel';
import { address, channelChange, channelName } from '@/lib/notifications/channel-change';
import { readOwnMail, setOwnMail } from '@/server/services/notifications/audience';
import { addChannel, editChannel, listChannels, removeChannel } from '@/server/services/notifications/channels';
import { listNotices, listTrouble, resend } from '@/server/services/notifications/notices';
import { sendTest } from '@/server/services/notifications/send';
import { procedureFor, router } from '../trpc';
import { name } from './inputs';

export const notifications = router({
  channels: procedureFor('admin').query(({ ctx }) => listChannels(ctx.app)),
  add: procedureFor('admin')
    .input(channelChange.extend({ kind: z.enum(['slack', 'email']) }))
    .mutation(({ ctx, input: { kind, ...change } }) => addChannel(ctx.app, ctx.actor, kind, change)),
  edit: procedureFor('admin')
    .input(channelChange)
    .mutation(({ ctx, input }) => editChannel(ctx.app, ctx.actor, input)),
  remove: procedureFor('admin')
    .input(z.object({ name: channelName }))
    .mutation(({ ctx, input }) => removeChannel(ctx.app, ctx.actor, input.name)),
  test: procedureFor('admin')
    .input(z.object({ name: channelName, to: address.optional() }))
    .mutation(({ ctx, input }) => sendTest(ctx.app, ctx.actor, input)),
  deliveries: procedureFor('admin')
    .input(
      z.object({
        channel: channelName.optional(),
        status: z.enum(NOTICE_STATUSES).optional(),
        limit: z.number().int().min(1).max(1_000).default(50),
      }),
    )
    .query(({ ctx, input }) => listNotices(ctx.app, input)),
  resend: procedureFor('admin')
    .input(z.object({ id: name }))
    .mutation(({ ctx, input }) => resend(ctx.app, ctx.actor, input.id)),
  trouble: procedureFor('admin').query(({ ctx }) => listTrouble(ctx.app)),
  ownMail: procedureFor('viewer').query(({ ctx }) => readOwnMail(ctx.app, ctx.actor)),
  setOwnMail: procedureFor('viewer')
    .input(z.object({ is_on: z.boolean() }))
    .mutation(({ ctx, input }) => setOwnMail(ctx.app, ctx.actor, input.is_on)),
});

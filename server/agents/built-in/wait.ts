import { formatDuration } from '@/lib/duration';
import type { Json } from '@/lib/json';
import { TemplateError } from '@/lib/template/error';
import type { StreamEvent } from '@/lib/triggers/event';
import { objectionToWaitInput, objectionToWays, readTime, TAKEN_KEY, waitSeconds } from '@/lib/triggers/wait';
import type { Agent, CallContext, CallResult } from '@/server/engine/agent';
import { eventSignal } from '@/server/engine/events/stream';

type WaitInputs = { for?: Json; until?: string; event?: string; where?: string; expires?: Json };

export const waitAgent: Agent = {
  safety: () => 'repeatable',
  async call({ inputs }, context) {
    const given = inputs as WaitInputs;
    const objection =
      objectionToWays(Object.keys(given))?.message ??
      Object.entries(given)
        .map(([name, value]) => objectionToWaitInput(name, value))
        .find(Boolean);
    if (objection) return { failure: { type: 'contract.input', message: objection, effect: 'none' } };

    const until = await deadlineOf(given, context);
    if (given.event !== undefined) return waitForEvent(given.event, given, until, context);
    await context.wait('time', { until });
    return { output: null };
  },
};

async function deadlineOf({ until, expires, for: length = expires }: WaitInputs, context: CallContext) {
  if (until !== undefined) return (readTime(until) as { time: number }).time;
  if (length === undefined) return undefined;
  const { now } = context.events();
  return context.once('deadline', async () => ({ value: now() + Math.ceil((waitSeconds(length) ?? 0) * 1000) }));
}

/** Each verdict is an effect, so a call that runs again reads no event twice. */
async function waitForEvent(
  name: string,
  { where, expires }: WaitInputs,
  until: number | undefined,
  context: CallContext,
): Promise<CallResult> {
  const events = context.events();
  const { stream } = events;
  const subscription = events.subscription(name, where);
  const taken = events.taken();

  async function fits(event: StreamEvent | undefined): Promise<boolean> {
    if (!event || taken.has(event.event_id)) return false;
    try {
      return where === undefined || context.holds(where, { event });
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      // Anyone's event may have another shape, and that must not fail this run.
      await context.log('system', `Passed over event ${event.event_id}: ${error.message}\n`);
      return false;
    }
  }

  let id = await context.once<string | null>('earlier', async () => {
    for await (const event of stream.subscribe(subscription)) if (await fits(event)) return { value: event.event_id };
    await context.log('system', `Waiting for the event ${name}${where ? ` where ${where.trim()}` : ''}\n`);
    return { value: null };
  });
  if (id === null && !stream.isShared) {
    const message = `With --local no event can arrive, and this run has emitted no fitting "${name}". Run the routine without --local.`;
    return { failure: { type: 'outcome.no_event', message, effect: 'none' } };
  }
  for (let nth = 1; id === null; nth++) {
    const told = await context.wait(eventSignal(subscription.attempt, nth), { until });
    if (typeof told !== 'string') break;
    id = await context.once(`verdict ${nth}`, async () => ({
      value: (await fits(await stream.read(told))) ? told : null,
    }));
  }
  await stream.unsubscribe(subscription);

  const event = id === null ? undefined : await stream.read(id);
  if (!event) {
    const limit = formatDuration((waitSeconds(expires ?? 0) ?? 0) * 1000);
    const message = `No ${where ? 'fitting ' : ''}event "${name}" came within ${limit}.`;
    return { failure: { type: 'outcome.no_event', message, effect: 'none' } };
  }
  await context.once(TAKEN_KEY, async () => {
    await context.log('system', `Took event ${event.event_id} of ${event.timestamp}\n`);
    return { value: event.event_id };
  });
  return { output: event.payload };
}

import { warn } from '@/server/platform/log';
import { type Repeater, repeat } from '@/server/platform/repeat';
import type { App } from '../app';
import { deliverNext } from './deliver';
import { gather } from './gather';

const POLL_MS = 2_000;
const HOUR_MS = 3_600_000;
const KEPT_MS = 30 * 24 * HOUR_MS;

/** Makes and delivers notices. Every server runs one. While there is no channel it only listens for the first. */
export function startNotifier(app: App): { stop(): Promise<void> } {
  const { prisma } = app.database;
  const stopping = new AbortController();
  /** One for each channel, so that a slow one holds up no other. */
  const couriers = new Map<string, Promise<void>>();
  let mayHaveChannels = true;
  let prunedAt = 0;

  async function carry(channelId: string): Promise<void> {
    while (!stopping.signal.aborted && (await deliverNext(app, channelId, stopping.signal)));
  }

  async function work(): Promise<void> {
    // Cleared before the query, so that word of a channel that comes meanwhile is not lost.
    mayHaveChannels = false;
    const channels = await prisma.channel.findMany({ select: { id: true } }).catch((error) => {
      mayHaveChannels = true;
      throw error;
    });
    if (channels.length === 0) return;
    mayHaveChannels = true;
    for (const { id } of channels) {
      if (couriers.has(id)) continue;
      const courier = carry(id).catch((error) => warn('cannot deliver notifications', error));
      couriers.set(
        id,
        courier.finally(() => couriers.delete(id)),
      );
    }
    if (await gather(app)) app.bus.publish({ type: 'notifications' });
    const now = app.engine.clock.now();
    if (now - prunedAt < HOUR_MS) return;
    prunedAt = now;
    await prisma.notice.deleteMany({ where: { nextAt: null, dueAt: { lt: new Date(now - KEPT_MS) } } });
  }

  const repeater: Repeater = repeat('make notifications', POLL_MS, async () => mayHaveChannels && work());
  const unsubscribe = app.bus.subscribe(({ type }) => {
    if (type !== 'notifications' && type !== 'gap') return;
    mayHaveChannels = true;
    repeater.poke();
  });
  repeater.poke();

  return {
    async stop() {
      unsubscribe();
      await repeater.stop();
      stopping.abort();
      await Promise.all(couriers.values());
    },
  };
}

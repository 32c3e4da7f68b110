import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { repeat } from '../repeat';
import type { Listener } from './database';
import type { SilenceWatch } from './silence';

const RECONNECT_DELAY_MS = 1_000;
const PING_EVERY_MS = 5_000;

/** On a connection of its own, which is made again whenever it ends. */
export async function keepListening(
  config: pg.ClientConfig,
  channel: string,
  listener: Listener,
  { closing, silence, report }: { closing: AbortSignal; silence: SilenceWatch; report(error: unknown): void },
): Promise<void> {
  let client: pg.Client | undefined;
  // Only a connection that waits for an answer can be found silent. Its `error` event reports a failure.
  const pinger = repeat('ping the database', PING_EVERY_MS, async () => client?.query('SELECT 1').catch(() => {}));
  closing.addEventListener('abort', () => void Promise.all([pinger.stop(), client?.end()]));

  async function connect(): Promise<void> {
    const fresh = new pg.Client(config);
    fresh.on('error', report);
    fresh.on('notification', ({ payload }) => listener.onNotice(payload ?? ''));
    try {
      await fresh.connect();
      await silence.add(fresh);
      await fresh.query(`LISTEN ${channel}`);
      closing.throwIfAborted();
    } catch (error) {
      void fresh.end();
      throw error;
    }
    client = fresh.once('end', reconnect);
  }

  async function reconnect(): Promise<void> {
    while (!closing.aborted) {
      try {
        await sleep(RECONNECT_DELAY_MS, undefined, { signal: closing });
        await connect();
        return listener.onGap();
      } catch (error) {
        if (!closing.aborted) report(error);
      }
    }
  }

  await connect();
}

import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { RunStatus } from '@/lib/run/status';
import type { Database, Sql } from './database/database';
import { warn } from './log';

/** Only a hint to look at the rows, which are the truth. Whoever waits for one also looks now and then. */
export type Notice =
  /** With `onlyLines`, its log has grown and nothing else has changed. */
  | { type: 'run'; id: string; status: RunStatus; onlyLines?: true }
  | { type: 'inbox'; id: string }
  | { type: 'jobs' }
  /** One waits in a labelled lane. */
  | { type: 'labelled jobs' }
  /** A server or worker has come, changed or gone, or has handed runs on. */
  | { type: 'workers' }
  | { type: 'project' }
  /** One has ticked, changed, or been paused or resumed. */
  | { type: 'schedules' }
  /** One that belongs to no run has opened or closed. */
  | { type: 'reviews' }
  /** An event, or the end of a run that a trigger names, was stored. */
  | { type: 'events' }
  | { type: 'deliveries' }
  | { type: 'comments' }
  /** A channel, or one of its deliveries, has changed. */
  | { type: 'notifications' }
  /** Notices may have been missed. */
  | { type: 'gap' };

type NoticeListener = (notice: Notice) => void;

export interface Bus {
  /** Reaches this process at once, and the others on the same Postgres server shortly after. */
  publish(notice: Notice): void;
  /** Reaches every process, this one too, when `transaction` commits. */
  publishWith(transaction: Sql, notice: Notice): Promise<void>;
  /** Both return a function that ends the subscription. */
  subscribe(listener: NoticeListener): () => void;
  watchRun(id: string, listener: (status: RunStatus) => void): () => void;
  flush(): Promise<void>;
}

const CHANNEL = 'routinely';
const GATHER_MS = 20;
/** A NOTIFY payload holds 8,000 bytes. */
const NOTICES_IN_PAYLOAD = 80;
const EVERYTHING = Symbol('everything');

export async function openBus(database: Database, role: string): Promise<Bus> {
  const emitter = new EventEmitter().setMaxListeners(0);
  const sender = randomUUID();
  const outgoing = new Map<string, Notice>();

  function deliver(notice: Notice): void {
    emitter.emit(EVERYTHING, notice);
    if (notice.type === 'run') emitter.emit(`run ${notice.id}`, notice.status);
  }

  async function flush(): Promise<void> {
    const notices = [...outgoing.values()];
    outgoing.clear();
    const payloads: string[] = [];
    while (notices.length > 0) payloads.push(JSON.stringify([sender, notices.splice(0, NOTICES_IN_PAYLOAD)]));
    if (payloads.length === 0) return;
    await database
      .query(`SELECT pg_notify('${CHANNEL}', payload) FROM unnest($1::text[]) AS payload`, [payloads], 'notify')
      .catch((error) => warn('cannot notify the other processes', error));
  }

  function on<News>(name: string | symbol, listener: (news: News) => void): () => void {
    emitter.on(name, listener);
    return () => emitter.off(name, listener);
  }

  await database.listen(CHANNEL, role, {
    onNotice(payload) {
      if (payload.startsWith(`["${sender}"`)) return;
      const [, notices] = JSON.parse(payload) as [string, Notice[]];
      for (const notice of notices) deliver(notice);
    },
    onGap: () => deliver({ type: 'gap' }),
  });

  return {
    publish(notice) {
      deliver(notice);
      if (database.embedded) return;
      if (outgoing.size === 0) setTimeout(flush, GATHER_MS);
      const key = 'id' in notice ? `${notice.type} ${notice.id}` : notice.type;
      if (!('onlyLines' in notice && outgoing.has(key))) outgoing.set(key, notice);
    },
    async publishWith(transaction, notice) {
      // Embedded, whoever hears it can read nothing before the transaction has ended.
      if (database.embedded) return deliver(notice);
      await transaction.query(`SELECT pg_notify('${CHANNEL}', $1)`, [JSON.stringify(['', [notice]])]);
    },
    subscribe: (listener) => on(EVERYTHING, listener),
    watchRun: (id, listener) => on(`run ${id}`, listener),
    flush,
  };
}

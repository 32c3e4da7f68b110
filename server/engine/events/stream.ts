import type { StreamEvent } from '@/lib/triggers/event';
import type { MatchKey } from '@/lib/triggers/match-key';

export interface NewEvent extends Omit<StreamEvent, 'timestamp'> {
  /** Who sent it, or else the run that emitted it. */
  actor?: string;
  runId?: string;
  key?: string;
  requestHash?: string;
}

export interface Subscription {
  runId: string;
  step: string;
  attempt: number;
  name: string;
  /** Events without this value may be left out. */
  match?: MatchKey;
}

/** The key of the signal that tells a waiting attempt of its nth event, from 1. The signal's value is the event's id. */
export function eventSignal(attempt: number | string, nth: number | string): string {
  return `event ${attempt}.${nth}`;
}

export interface EventStream {
  /** Whether events come from outside the run. If not, there is nothing to wait for. */
  isShared: boolean;
  /** False when its id or key is taken, and nothing was stored. */
  append(event: NewEvent): Promise<boolean>;
  read(id: string): Promise<StreamEvent | undefined>;
  /** Signals the attempt for each later event, and gives those since its run was created. None falls between the two. */
  subscribe(subscription: Subscription): AsyncIterable<StreamEvent>;
  unsubscribe(subscription: Subscription): Promise<void>;
}

/** For runs with no database. */
export function memoryStream(): EventStream {
  const events = new Map<string, StreamEvent>();
  return {
    isShared: false,
    async append({ event_id, name, agent_role, stage, payload }) {
      if (events.has(event_id)) return false;
      events.set(event_id, { event_id, name, agent_role, stage, timestamp: new Date().toISOString(), payload });
      return true;
    },
    read: async (id) => events.get(id),
    async *subscribe({ name }) {
      yield* [...events.values()].filter((event) => event.name === name);
    },
    async unsubscribe() {},
  };
}

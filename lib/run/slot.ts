import { formatNumber } from '@/lib/words';
import type { RunStatus } from './status';

/** What a queued run waits for. */
export interface SlotWait {
  /** The value of `concurrency.key`. */
  key: string | null;
  limit: number;
  /** How many queued runs come before it. */
  ahead: number;
  /** The first few of the runs that hold a slot. One is stranded when it needs a worker and has none. */
  holders: { id: string; status: RunStatus; is_stranded: boolean }[];
}

export function describeLimit({ key, limit, ahead }: SlotWait): string {
  const runs = limit === 1 ? '1 run goes' : `${limit} runs go`;
  const place = ahead === 0 ? 'This one is next' : `${formatNumber(ahead)} more will go before this one`;
  return `Only ${runs} on at a time${key ? ` for "${key}"` : ''}. ${place}.`;
}

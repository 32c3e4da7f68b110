import { setImmediate as nextTurn } from 'node:timers/promises';
import { timestamp } from '@/server/platform/database/times';
import type { Commit } from '../store/commit';
import { packEvents, writeBlob } from '../store/event-chunks';
import { healNewsOf } from '../store/heals';
import { readMessages } from '../store/inbox';
import { type LogPosition, packLines } from '../store/log-chunks';
import { persist } from '../store/persist';
import type { Store } from '../store/store';
import { ClaimLost, type Entry, type Journal } from './journal';

export interface Claim {
  id: string;
  routine: string;
  epoch: number;
  eventCount: number;
  log: LogPosition;
  hasConcurrency: boolean;
}

export function databaseJournal(store: Store, commit: (commit: Commit) => Promise<boolean>, claim: Claim): Journal {
  const { id, epoch } = claim;
  let { eventCount, log: position } = claim;
  let isOpen = true;
  const isWanted = () => isOpen;
  const keptBlobs = new Set<string>();

  async function keepBlob(hash: string, text: string): Promise<void> {
    if (keptBlobs.has(hash)) return;
    await persist(() => writeBlob(store.database, claim, hash, text), isWanted);
    keptBlobs.add(hash);
    // The embedded database answers without a turn of the event loop, in which others would be heard.
    await nextTurn();
  }

  function rowsOf(entry: Entry, body: string, next: LogPosition): Commit {
    const { events, lines, heals, progress, vault, settle, mail } = entry;
    const log = packLines(lines, next);
    return {
      run: {
        id,
        epoch,
        fromEvent: eventCount,
        fromLine: position.lines,
        endEvent: eventCount + events.length,
        endLine: next.lines,
        events: events.length > 0 ? body : null,
        status: progress.status,
        startedAt: timestamp(progress.startedAt),
        endedAt: timestamp(progress.endedAt),
        costUsd: progress.costUsd,
        healCount: progress.healCount,
        error: progress.error ? JSON.stringify(progress.error) : null,
        sealed: vault ? store.key.seal(JSON.stringify(vault), id) : null,
        inboxRead: settle?.inboxRead ?? null,
        wakeAt: timestamp(settle?.wakeAt),
      },
      log,
      mail,
      movesSlot: claim.hasConcurrency && settle !== undefined,
      heals: healNewsOf(id, events, heals),
      isWatchedEnd: events.some(({ type }) => type === 'run.ended') && store.isWatched?.(claim.routine) === true,
      artifacts: events.filter((event) => event.type === 'artifact.stored'),
      reviews: events
        .filter((event) => event.type === 'review.opened' || event.type === 'review.closed')
        .filter((event) => !('joins' in event)),
    };
  }

  return {
    canPark: true,
    async write(entry) {
      // Only a settle can be refused and tried again, and then it must find the position as it was.
      const next = { lines: position.lines, steps: entry.settle ? new Map(position.steps) : position.steps };
      const rows = rowsOf(entry, await packEvents(entry.events, keepBlob), next);
      if (await persist(() => commit(rows), isWanted)) {
        [eventCount, position] = [rows.run.endEvent, next];
        return true;
      }
      if (entry.settle) return false;
      throw new ClaimLost();
    },
    readInbox: (after) => persist(() => readMessages(store, id, after), isWanted),
    close() {
      isOpen = false;
    },
  };
}

import { useEffect, useState } from 'react';
import type { Changes } from '@/lib/changes';
import { client, leaveIfSignedOut } from './client';
import { refreshAfter } from './refresh';
import { joinSharedStream } from './shared-stream';

export type Connection = 'connecting' | 'live' | 'reconnecting';

interface Update {
  connection: Connection;
  changes?: Changes;
}

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 3000;

/** Keeps the query cache in step with the server. The shell calls it, once. */
export function useLiveUpdates(): Connection {
  const [connection, setConnection] = useState<Connection>('connecting');

  useEffect(() => {
    let latest: Connection = 'connecting';
    const join = (): (() => void) =>
      joinSharedStream<Update>({
        name: 'routinely-live',
        open: subscribe,
        greeting: () => ({ connection: latest }),
        onItem: (update) => {
          latest = update.connection;
          setConnection(latest);
          if (update.changes) refreshAfter(update.changes);
        },
      });

    let leave: (() => void) | undefined = join();
    const onHide = (): void => {
      leave?.();
      leave = undefined;
    };
    // A page that returns from the back-forward cache has missed changes.
    const onShow = (): void => {
      if (leave) return;
      leave = join();
      refreshAfter({ runs: [], logs: [], project: true, all: true });
    };
    addEventListener('pagehide', onHide);
    addEventListener('pageshow', onShow);
    return () => {
      removeEventListener('pagehide', onHide);
      removeEventListener('pageshow', onShow);
      onHide();
    };
  }, []);

  return connection;
}

/** Reconnects by itself, because EventSource is slow to, and gives up for good after a proxy's 502. */
function subscribe(emit: (update: Update) => void): () => void {
  let retryMs = FIRST_RETRY_MS;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let subscription: { unsubscribe(): void } | undefined;

  function disconnect(): void {
    const ended = subscription;
    subscription = undefined;
    ended?.unsubscribe();
    clearTimeout(timer);
  }

  function reconnect(): void {
    if (!subscription) return;
    disconnect();
    emit({ connection: 'reconnecting' });
    timer = setTimeout(connect, retryMs);
    retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
  }

  function connect(): void {
    subscription = client.live.changes.subscribe(undefined, {
      onData: (changes) => {
        retryMs = FIRST_RETRY_MS;
        emit({ connection: 'live', changes });
      },
      onConnectionStateChange: ({ error }) => error && reconnect(),
      onComplete: reconnect,
      onError: () => {
        // EventSource hides the status of a refusal, so an ordinary call finds out whether the session is over.
        client.session.me.query().catch(leaveIfSignedOut);
        reconnect();
      },
    });
  }

  connect();
  return disconnect;
}

import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export interface Cable {
  /** The database's URL, through the cable. */
  url: string;
  /** Closes every connection, and each new one. */
  cut(): void;
  /** Passes nothing on and closes nothing. The connections of that time stay silent for good. */
  silence(): void;
  /** Leaves new connections unanswered, and the others as they are. */
  ignoreNew(): void;
  /** Holds up what the open connections send. */
  delay(ms: number): void;
  mend(): void;
  remove(): void;
}

/** A loopback proxy in front of a test's Postgres server. */
export async function cableTo(databaseUrl: string): Promise<Cable> {
  const target = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  let state: 'whole' | 'cut' | 'silent' = 'whole';

  const kept = (socket: Socket): Socket => {
    sockets.add(socket);
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  };
  const server = createServer((near) => {
    kept(near);
    if (state === 'cut') near.resetAndDestroy();
    if (state === 'whole') near.pipe(kept(connect(Number(target.port), target.hostname))).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function cut(): void {
    state = 'cut';
    for (const socket of sockets) socket.destroy();
  }

  return {
    url: Object.assign(new URL(target), { host: `127.0.0.1:${(server.address() as AddressInfo).port}` }).href,
    cut,
    silence() {
      state = 'silent';
      for (const socket of sockets) socket.unpipe();
    },
    ignoreNew() {
      state = 'silent';
    },
    delay(ms) {
      const held = [...sockets];
      for (const socket of held) socket.cork();
      setTimeout(() => {
        for (const socket of held) socket.uncork();
      }, ms);
    },
    mend() {
      state = 'whole';
    },
    remove() {
      cut();
      server.close();
    },
  };
}

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Effect } from './evidence';
import { SECRET } from './routines';

export interface Sink {
  url: string;
  effects: Effect[];
}

/** The service that `http` steps call. It takes effect at once and answers later, which leaves time for a fault. */
export async function openSink(): Promise<Sink> {
  const effects: Effect[] = [];
  const refused = new Set<string>();
  const server = createServer((request, response) => {
    const query = Object.fromEntries(new URL(request.url ?? '', 'http://sink').searchParams);
    const { run = '', step = '', tag, key = SECRET.value } = query;
    if (key !== SECRET.value) return void response.writeHead(401).end();
    if (query.refuse && !refused.has(run + step)) {
      refused.add(run + step);
      return void response.writeHead(503, { 'retry-after': '1' }).end();
    }
    const effect: Effect = { run, step, tag, receipt: randomUUID(), at: Date.now() };
    effects.push(effect);
    setTimeout(() => {
      effect.until = Date.now();
      // A connection that is kept could be closed under the next request, which would be a fault of the sink's making.
      response.writeHead(200, { 'content-type': 'text/plain', connection: 'close' }).end(effect.receipt);
    }, Number(query.ms));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, effects };
}

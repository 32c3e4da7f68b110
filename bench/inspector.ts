import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { WebSocket } from 'undici';

export const INSPECT_FLAG = '--inspect=127.0.0.1:0';

/** The address that a process started with `INSPECT_FLAG` prints. The rest of the stream is dropped. */
export async function inspectorAddress(stderr: Readable): Promise<string> {
  const [first] = await once(stderr, 'data');
  stderr.resume();
  return /ws:\S+/.exec(String(first))?.[0] ?? '';
}

async function ask<Result>(address: string, method: string, params = {}): Promise<Result> {
  const socket = new WebSocket(address);
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 1, method, params }));
  const [{ data }] = await once(socket, 'message');
  socket.close();
  return JSON.parse(data).result;
}

export async function heapMbAfterCollection(address: string): Promise<number> {
  await ask(address, 'HeapProfiler.collectGarbage');
  return (await ask<{ usedSize: number }>(address, 'Runtime.getHeapUsage')).usedSize / 2 ** 20;
}

export async function cpuMsOf(address: string): Promise<number> {
  const params = { expression: 'process.cpuUsage()', returnByValue: true };
  const { result } = await ask<{ result: { value: NodeJS.CpuUsage } }>(address, 'Runtime.evaluate', params);
  return (result.value.user + result.value.system) / 1000;
}

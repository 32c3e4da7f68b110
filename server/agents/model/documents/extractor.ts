// A program: a job as JSON on stdin, and its answer on stdout. A second thread parses, while the first watches the
// time and the memory, most of which lies outside the heap that V8 could limit.
import { readFileSync } from 'node:fs';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { MEGABYTE } from '@/lib/limits';
import { messageOf } from '@/server/platform/errors';
import type { ExtractionAnswer, ExtractionJob } from './extraction';

const MEMORY_BYTES = 768 * MEGABYTE;
const TIMEOUT_MS = 60_000;

function watch(): void {
  let isAnswered = false;
  const answer = (value: ExtractionAnswer) => {
    // An exit would wait for the parser's thread.
    if (!isAnswered) process.stdout.write(`${JSON.stringify(value)}\n`, () => process.kill(process.pid, 'SIGKILL'));
    isAnswered = true;
  };
  // The parser's warnings must not mix with the answer.
  new Worker(new URL(import.meta.url), { stdout: true })
    .on('message', answer)
    .on('error', (error) => answer({ fault: messageOf(error) }))
    .on('exit', () => answer({ fault: 'it is damaged' }));
  setTimeout(answer, TIMEOUT_MS, { fault: `that takes longer than ${TIMEOUT_MS / 1000} s` });
  setInterval(() => {
    if (process.memoryUsage.rss() > MEMORY_BYTES) answer({ fault: `it unpacks to over ${MEMORY_BYTES / MEGABYTE} MB` });
  }, 20);
}

async function parse(): Promise<void> {
  const { kind, base64, pages }: ExtractionJob = JSON.parse(readFileSync(0, 'utf8'));
  const bytes = new Uint8Array(Buffer.from(base64, 'base64'));
  parentPort?.postMessage(
    kind === 'pdf' ? await (await import('./pdf')).pdfText(bytes, pages) : (await import('./docx')).docxText(bytes),
  );
}

if (isMainThread) watch();
else await parse();

// The thread of one search. It works only when asked, so it runs no further ahead than its reader.
import { statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import picomatch from 'picomatch';
import type { Batch, Found, SearchJob } from './protocol';
import { type WalkedFile, walk } from './walk';

const BATCH_FILES = 128;
const BATCH_MS = 50;

/** Gives something for every file, so that a batch can end on time. */
async function resultsOf({ root, workDir, glob, extensions, grep }: SearchJob): Promise<Iterator<Found | undefined>> {
  const searchFile = grep && (await import('./match')).fileSearch(grep);
  const fitsGlob = glob ? picomatch(glob, { dot: true }) : () => true;
  const depth = !glob || /\*\*|^!/.test(glob) ? Number.POSITIVE_INFINITY : glob.split('/').length;
  // People write a Grep's glob from the work folder as often as from its path.
  const isEitherWay = grep && root.startsWith(`${workDir}/`) && !glob?.startsWith('!');
  const wants = ({ path, name, isLink }: WalkedFile) =>
    !(grep && isLink) &&
    (!extensions || extensions.includes(extname(name).slice(1))) &&
    (fitsGlob(name) || Boolean(isEitherWay && fitsGlob(path.slice(workDir.length + 1))));
  const isFolder = statSync(root).isDirectory();
  const named = { path: root, name: basename(root), isLink: false };
  const files = isFolder ? walk(root, workDir, depth, wants) : [named].filter(wants);
  return (function* () {
    for (const { path } of files) yield searchFile ? searchFile(path, { isNamed: !isFolder }) : { path };
  })();
}

const results = await resultsOf(workerData);
parentPort?.on('message', () => {
  const batch: Batch = { found: [], isLast: false };
  const until = performance.now() + BATCH_MS;
  while (!batch.isLast && batch.found.length < BATCH_FILES && (batch.found.length === 0 || performance.now() < until)) {
    const { value, done = false } = results.next();
    if (value) batch.found.push(value);
    batch.isLast = done;
  }
  parentPort?.postMessage(batch);
});

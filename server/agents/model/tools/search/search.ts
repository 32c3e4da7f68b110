import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { PACKAGE_DIR } from '@/server/platform/package';
import { invalid, pathFrom, placeOf } from '../define';
import { PAGE_LENGTH } from '../lines';
import type { ToolScope } from '../tool';
import type { Batch, Found, Query, SearchJob } from './protocol';

const TIMEOUT_MS = 30_000;

/** One page of a search's rows. `more` says why there may be others. A file that the guard refuses leaves no trace. */
export async function search(
  path: string,
  query: Query,
  { offset, limit }: { offset: number; limit: number },
  scope: ToolScope,
  rowsOf: (shown: string, found: Found) => Iterable<string>,
): Promise<{ rows: string[]; more?: string }> {
  const { real: root, shown } = await placeOf('read', path, scope);
  if (!existsSync(root)) throw invalid(`There is no file or folder ${shown}.`);
  const workDir = realpathSync(scope.context.workDir);
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const rows: string[] = [];
  let [skipped, length] = [0, 0];
  try {
    for await (const batch of batchesOf(
      { ...query, root, workDir },
      AbortSignal.any([scope.context.signal, timeout]),
    )) {
      const verdicts = await Promise.all(batch.map((found) => scope.paths.check('read', found.path)));
      for (const found of batch.filter((_, index) => verdicts[index]?.ok)) {
        for (const row of rowsOf(pathFrom(workDir, found.path), found)) {
          if (skipped++ < offset) continue;
          if (rows.length >= limit || length >= PAGE_LENGTH) return { rows, more: 'There is more.' };
          rows.push(row);
          length += row.length + 1;
        }
      }
    }
    return { rows };
  } catch (error) {
    if (!timeout.aborted) throw error;
    return { rows, more: `The search was stopped after ${TIMEOUT_MS / 1000} s.` };
  }
}

/** A thread can use the fast, blocking file calls, and can be stopped in the middle of a pattern that runs away. */
async function* batchesOf(job: SearchJob, signal: AbortSignal): AsyncGenerator<Found[]> {
  const worker = new Worker(join(PACKAGE_DIR, 'dist', 'search-worker.js'), {
    workerData: job,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 1_024 },
  });
  // An error reaches `once` below. One that comes after the search was given up is of no interest.
  worker.on('error', () => {});
  try {
    for (let isLast = false; !isLast; ) {
      worker.postMessage('next');
      const [batch] = (await once(worker, 'message', { signal })) as [Batch];
      yield batch.found;
      isLast = batch.isLast;
    }
  } finally {
    await worker.terminate();
  }
}

import type { RunStatus } from '@/lib/run/status';
import type { Bus } from '@/server/platform/bus';

/** Notices can be lost, so a watcher looks at the rows this often anyway. */
const LOOK_ANYWAY_MS = 5_000;

export interface RunWatch {
  /** Resolves when there is news since the last call, or after a few seconds without. */
  next(): Promise<void>;
  close(): void;
}

export function watchRun(bus: Bus, id: string, isNews: (status: RunStatus) => boolean): RunWatch {
  let hasNews = false;
  let wake = (): void => {};
  const close = bus.watchRun(id, (status) => {
    if (!isNews(status)) return;
    hasNews = true;
    wake();
  });
  return {
    close,
    async next() {
      if (!hasNews) {
        let timer: NodeJS.Timeout | undefined;
        await new Promise<void>((resolve) => {
          wake = resolve;
          timer = setTimeout(resolve, LOOK_ANYWAY_MS);
        });
        clearTimeout(timer);
      }
      hasNews = false;
    },
  };
}

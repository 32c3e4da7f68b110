import { pathsOnlyRead } from '@/lib/permissions/read-only';
import { readScript } from '@/lib/permissions/script';
import { isWithin } from '@/server/platform/real-path';

/** Which member of a team is changing which file, by real paths. */
export interface FileHolds {
  /** Makes the file the caller's, or gives the name of the one whose it is. */
  take(file: string): Promise<string | undefined>;
  ofOthers(): string[];
}

/** For conversations that work in one folder at one time. */
export interface Sharing {
  lock: WriteLock;
  holds?: FileHolds;
}

/** Calls that could write the same file run one after another, in the order in which they came. */
export class WriteLock {
  readonly #calls = new Set<{ paths: string[]; ended: Promise<unknown> }>();

  /** `paths` are the files and folders that `work` may write. */
  during<Result>(paths: string[], work: () => Promise<Result>): Promise<Result> {
    const meets = (other: string): boolean => paths.some((path) => isWithin(path, other) || isWithin(other, path));
    const rivals = [...this.#calls].filter((other) => other.paths.some(meets));
    const result = Promise.all(rivals.map(({ ended }) => ended)).then(work);
    const call = { paths, ended: result.catch(() => {}).then((): boolean => this.#calls.delete(call)) };
    this.#calls.add(call);
    return result;
  }
}

/** Whether a command's text shows that it writes nothing. */
export function onlyReads(command: string): boolean {
  const { parts, redirects, fault, hidden, doubtful } = readScript(command);
  const writes = redirects.some(({ kind, target }) => kind === 'write' && target.value !== '/dev/null');
  return !(fault ?? hidden ?? doubtful) && !writes && parts.every((part) => pathsOnlyRead(part));
}

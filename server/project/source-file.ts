import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { decodeText, FILE_TOO_LARGE, NOT_UTF8 } from '@/lib/files/text';
import type { Finding, FindingCode } from '@/lib/finding';
import { LIMITS } from '@/lib/limits';
import { codeOf, messageOf } from '@/server/platform/errors';

export interface SourceFile {
  /** Differs whenever the content may. */
  stamp: string;
  /** With its byte order mark, so that offsets and fixes keep every byte. Empty when there is a fault. */
  source: string;
  /** Why it cannot be read. */
  fault?: Finding;
}

/** A file system's clock is coarse: a file written this recently can change again and keep its stamp. */
const SETTLE_MILLISECONDS = 2_000;

export function findingAtTop(code: FindingCode, message: string): Finding {
  return { code, severity: 'error', message, range: { start: 0, end: 0 }, line: 1, column: 1 };
}

/** For another program's file, whose faults must stop nothing here and which `lint --fix` leaves alone. */
export function asWarning({ fix: _, ...finding }: Finding): Finding {
  return { ...finding, severity: 'warning' };
}

/** Reads a definition's file, unless it is unchanged since `previous`. Gives nothing if there is no such file. */
export async function readSourceFile(path: string, previous?: SourceFile): Promise<SourceFile | undefined> {
  let stamp = '';
  const refuse = (code: FindingCode, message: string): SourceFile =>
    previous?.fault?.message === message ? previous : { stamp: '', source: '', fault: findingAtTop(code, message) };
  try {
    // Every start of a run asks this of every file, and the thread pool would cost ten times the call.
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    if (stats.size > LIMITS.routineBytes) return refuse('limit', FILE_TOO_LARGE);
    if (Date.now() - stats.ctimeMs > SETTLE_MILLISECONDS)
      stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    if (stamp && stamp === previous?.stamp) return previous;
    const source = decodeText(await readFile(path));
    if (source === undefined) return refuse('unreadable', NOT_UTF8);
    if (!previous || previous.fault || previous.source !== source) return { stamp, source };
    previous.stamp = stamp;
    return previous;
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    return refuse('unreadable', `This file cannot be read (${code ?? messageOf(error)}). Check its permissions.`);
  }
}

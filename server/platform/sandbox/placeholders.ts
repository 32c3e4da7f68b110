import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { codeOf } from '../errors';

// Only what exists can be mounted over, so a protected path that is missing gets a folder in its place while a command
// runs. Removing that folder would end the mount in every sandbox, so each command that relies on it, in any process,
// keeps a mark inside, and the last one to leave removes it. Marks are empty folders too, which Git does not see.
const MARK = /^\.routinely-sandbox-(\d+)-/;

/** Writable paths that were made for commands of this process. One that they leave empty is removed. */
const rooms = new Map<string, Set<Placeholders>>();

/** What one command needs made on the host. */
export class Placeholders {
  readonly #mark = `.routinely-sandbox-${process.pid}-${randomUUID()}`;
  readonly #held = new Set<string>();
  #blank: string | undefined;

  /** Not /dev/null, because `git diff` stops at a device in the place of a tracked file. */
  blankFile(): string {
    if (!this.#blank) {
      const path = join(tmpdir(), this.#mark);
      writeFileSync(path, '', { flag: 'wx' });
      this.#blank = path;
    }
    return this.#blank;
  }

  /** Gives false if something real is at `path`. */
  hold(path: string): boolean {
    if (existsSync(path) && !isPlaceholder(path)) return false;
    try {
      mkdirSync(join(path, this.#mark), { recursive: true });
    } catch (error) {
      if (codeOf(error) === 'EROFS') return false; // Nor can the command make it.
      throw error;
    }
    this.#held.add(path);
    return true;
  }

  /** A writable path has to exist too. A name with an extension is taken for a file, and any other for a folder. */
  makeRoom(path: string): void {
    if (!existsSync(path)) {
      mkdirSync(extname(path) ? dirname(path) : path, { recursive: true });
      if (extname(path)) writeFileSync(path, '', { flag: 'wx' });
      rooms.set(path, new Set());
    }
    rooms.get(path)?.add(this);
  }

  release(): void {
    if (this.#blank) rmSync(this.#blank, { force: true });
    for (const [path, users] of rooms) {
      if (!users.delete(this) || users.size > 0) continue;
      rooms.delete(path);
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats?.isFile() && stats.size === 0) rmSync(path, { force: true });
      else removeIfEmpty(path);
    }
    for (const path of this.#held) {
      const isOver = (name: string) => name === this.#mark || isAbandoned(name);
      for (const name of namesIn(path).filter(isOver)) removeIfEmpty(join(path, name));
      removeIfEmpty(path);
    }
  }
}

export function isPlaceholder(path: string): boolean {
  const names = namesIn(path);
  return names.length > 0 && names.every((name) => MARK.test(name));
}

/** Removes a placeholder that only dead processes held. */
export function removeIfAbandoned(path: string): void {
  const marks = namesIn(path).filter(isAbandoned);
  for (const mark of marks) removeIfEmpty(join(path, mark));
  if (marks.length > 0) removeIfEmpty(path);
}

function isAbandoned(name: string): boolean {
  const pid = MARK.exec(name)?.[1];
  return pid !== undefined && !existsSync(`/proc/${pid}`);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Another command holds it, or someone has put files in it.
  }
}

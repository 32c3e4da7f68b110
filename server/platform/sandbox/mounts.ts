import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { codeOf } from '../errors';
import { isPlaceholder, type Placeholders } from './placeholders';
import type { SandboxPolicy } from './policy';

export interface Mount {
  path: string;
  /** `scratch` and `empty` are fresh folders, the second read-only. `blank` is an empty, read-only file. */
  kind: 'writable' | 'read-only' | 'scratch' | 'empty' | 'blank';
}

const SCRATCH_FOLDERS = ['/tmp', '/var/tmp'];
const MAX_LINKS = 40;

/** Turns a policy into mounts over a read-only root, outermost first. `links` are those that no mount can protect. */
export function mountsFor(policy: SandboxPolicy, folder: string, placeholders: Placeholders) {
  const table = new MountTable();
  const cwd = realpathSync(folder);
  for (const path of existing(SCRATCH_FOLDERS)) table.set(path, 'scratch');
  for (const path of existing(['/run', '/var/run'])) table.set(path, 'empty');
  const hidden = existing(policy.hidden);
  const isInHidden = (path: string) => hidden.some((above) => path.startsWith(`${above}/`));
  const show = (path: string) => {
    if ((!table.shows(path) || isInHidden(path)) && !table.has(path)) table.set(path, 'read-only');
  };
  // No command works without these two, wherever they lie. nvm may keep Node in ~/.config.
  for (const path of existing(policy.isExact ? [] : [cwd, dirname(dirname(process.execPath))])) show(path);
  // An exact policy's paths had no links when they were judged.
  const granted = (paths: string[]) => existing(paths).filter((path) => !policy.isExact || paths.includes(path));
  for (const path of granted(policy.unhidden ?? [])) show(path);
  for (const path of existing([...(policy.visible ?? []), ...neededByPrograms(policy)])) {
    if (!isInHidden(path)) show(path);
  }
  const isCreatable = (path: string) => policy.writable.some((above) => path.startsWith(`${above}/`));
  for (const path of policy.writable) if (existsSync(path) || !isCreatable(path)) placeholders.makeRoom(path);
  for (const path of granted(policy.writable)) table.set(path, 'writable');

  const links = new Set<string>();
  const protect = (path: string, isHidden: boolean) => {
    const { end, passed } = trace(path);
    const isHeld = table.kindAt(end) === 'writable' && placeholders.hold(end);
    for (const link of passed) if (table.kindAt(link) === 'writable') links.add(link);
    if (isHeld) return table.set(end, 'empty');
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return;
    if (isHidden && table.shows(end)) table.set(end, stats.isDirectory() ? 'empty' : 'blank');
    else if (table.kindAt(end) === 'writable') table.set(end, 'read-only');
  };
  // A path that this user cannot reach is out of a command's reach too, unless it could change the folder's mode.
  const protectAll = (paths: string[], isHidden: boolean) => {
    for (const path of paths) {
      const obstacle = obstacleOn(path);
      protect(obstacle ?? path, isHidden && !obstacle);
    }
  };
  protectAll(policy.hidden, true);
  protectAll(policy.readOnly, false);
  for (const socket of existing(boundSockets())) {
    const isForeign = table.kindAt(socket) === 'read-only' || (table.shows(socket) && socket.includes('/.s.PGSQL.'));
    if (isForeign && statSync(socket, { throwIfNoEntry: false })?.isSocket()) table.set(socket, 'blank');
  }
  table.pinFoldersAbove([...table.paths(), ...links]);
  return { mounts: table.inOrder(), links: [...links], cwd };
}

class MountTable {
  readonly #kinds = new Map<string, Mount['kind']>();

  set(path: string, kind: Mount['kind']): void {
    this.#kinds.set(path, kind);
  }

  has(path: string): boolean {
    return this.#kinds.has(path);
  }

  paths(): string[] {
    return [...this.#kinds.keys()];
  }

  kindAt(path: string): Mount['kind'] {
    return this.#kinds.get(path) ?? (path === '/' ? 'read-only' : this.kindAt(dirname(path)));
  }

  /** Whether a command would see the host's file at `path`. */
  shows(path: string): boolean {
    return ['writable', 'read-only'].includes(this.kindAt(path));
  }

  /** A folder could be moved aside with the mounts in it, and made anew. A mount point cannot. */
  pinFoldersAbove(paths: string[]): void {
    for (const path of paths) {
      for (let folder = dirname(path); folder !== '/' && this.kindAt(folder) === 'writable'; folder = dirname(folder)) {
        this.set(folder, 'writable');
      }
    }
  }

  inOrder(): Mount[] {
    return [...this.#kinds].map(([path, kind]) => ({ path, kind })).sort((a, b) => a.path.length - b.path.length);
  }
}

/** Asked once, since another process's socket may go between two questions. */
function existing(paths: string[]): string[] {
  return paths.flatMap((path) => {
    try {
      return realpathSync.native(path);
    } catch {
      return [];
    }
  });
}

/** These may lie in /tmp or /run: the folders on PATH, and the name servers' addresses. */
function neededByPrograms({ network, isExact }: SandboxPolicy): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return [...(isExact ? [] : folders), ...(network ? ['/etc/resolv.conf'] : [])];
}

/** Follows a path to its real end, or to its first part that is missing, and notes the links on the way. */
function trace(path: string, passed: string[] = []): { end: string; passed: string[] } {
  if (path === '/') return { end: path, passed };
  const { end: parent } = trace(dirname(path), passed);
  if (!existsSync(parent) || isPlaceholder(parent)) return { end: parent, passed };
  const end = join(parent, basename(path));
  if (!lstatSync(end, { throwIfNoEntry: false })?.isSymbolicLink()) return { end, passed };
  if (passed.push(end) > MAX_LINKS) throw new Error(`${path} is a loop of links`);
  return trace(resolve(parent, readlinkSync(end)), passed);
}

/** The part of a path that cannot be passed: a file in the place of a folder, or a folder that is closed. */
function obstacleOn(path: string): string | undefined {
  try {
    lstatSync(path);
    return undefined;
  } catch (error) {
    const above = dirname(path);
    return obstacleOn(above) ?? (codeOf(error) === 'ENOENT' ? undefined : above);
  }
}

/** A read-only mount does not stop a connection to a socket, such as a database's or a container engine's. */
function boundSockets(): string[] {
  const table = existsSync('/proc/net/unix') ? readFileSync('/proc/net/unix', 'utf8') : '';
  return [...new Set(table.match(/(?<= )\/.*$/gm))];
}

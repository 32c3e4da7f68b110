import { lstatSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MEGABYTE } from '@/lib/limits';
import { prepareDataFolder } from '@/server/platform/data-folder';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';
import { listFolder, PROJECT_PARTS } from '@/server/project/layout';

const MAX_FILE_BYTES = 10 * MEGABYTE;

/** Hidden files are where secrets lie in clear. */
const isWanted = (name: string): boolean => /^[^.\0][^\0]*$/.test(name) && name !== 'node_modules';

export function isProjectFile(path: string): boolean {
  const names = path.split('/');
  return PROJECT_PARTS.includes(names[0] ?? '') && names.every(isWanted);
}

/** The definitions in a project's folder. A link is not followed, since it could lead to the key. */
export function listProjectFiles(dir: string): { files: { path: string; executable: boolean }[]; leftOut: string[] } {
  const listing: ReturnType<typeof listProjectFiles> = { files: [], leftOut: [] };
  function visit(path: string): void {
    const stats = lstatSync(join(dir, path), { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of listFolder(join(dir, path)).filter(isWanted)) visit(`${path}/${name}`);
    else if (stats?.isFile() && stats.size <= MAX_FILE_BYTES)
      listing.files.push({ path, executable: (stats.mode & 0o100) > 0 });
    else if (stats) listing.leftOut.push(path);
  }
  for (const part of PROJECT_PARTS) visit(part);
  return listing;
}

export interface FilesReport {
  written: string[];
  /** The folder's own stay. The backup's are under `copies_in`. */
  different: string[];
  copies_in: string | null;
  only_in_folder: string[];
}

/** Puts a backup's files in a project's folder, and overwrites none. */
export class FileRestorer {
  readonly #written: string[] = [];
  readonly #different: string[] = [];
  readonly #copiesDir: string;
  readonly #unseen: Set<string>;
  /** Files, and the first new folder above each. */
  readonly #made: string[] = [];

  constructor(
    private readonly projectDir: string,
    private readonly dataDir: string,
  ) {
    this.#copiesDir = join(dataDir, 'restored', new Date().toISOString().replaceAll(':', ''));
    this.#unseen = new Set(listProjectFiles(projectDir).files.map(({ path }) => path));
  }

  async put(path: string, bytes: Buffer, executable: boolean): Promise<void> {
    this.#unseen.delete(path);
    const target = join(this.projectDir, path);
    try {
      if (!lstatSync(target, { throwIfNoEntry: false })) {
        await this.#create(target, bytes, executable);
        this.#written.push(path);
      } else if (
        !(await readFile(target).then(
          (own) => own.equals(bytes),
          () => false,
        ))
      ) {
        await prepareDataFolder(this.dataDir);
        await this.#create(join(this.#copiesDir, path), bytes, executable);
        this.#different.push(path);
      }
    } catch (error) {
      throw new UserError(
        'unavailable',
        `Cannot restore ${path} (${codeOf(error) ?? messageOf(error)}). Nothing was changed. With --no-files, only the database is restored.`,
      );
    }
  }

  async #create(target: string, bytes: Buffer, executable: boolean): Promise<void> {
    const folder = await mkdir(dirname(target), { recursive: true });
    if (folder) this.#made.push(folder);
    await writeFile(target, '', { flag: 'wx', mode: executable ? 0o777 : 0o666 });
    this.#made.push(target);
    await writeFile(target, bytes, { flush: true });
  }

  async undo(): Promise<void> {
    for (const path of this.#made.toReversed()) await rm(path, { recursive: true, force: true });
  }

  report(): FilesReport {
    return {
      written: this.#written,
      different: this.#different,
      copies_in: this.#different.length > 0 ? this.#copiesDir : null,
      only_in_folder: [...this.#unseen],
    };
  }
}

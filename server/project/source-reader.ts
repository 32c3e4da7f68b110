import { join } from 'node:path';
import { readSourceFile, type SourceFile } from './source-file';

/** By the name that users know a file by, such as `agents/a.yaml` or `~/.claude/agents/a.md`. */
export type Sources = Map<string, SourceFile>;

const READ_BATCH = 64;

/** Reads the files of one pass over a project. A file that did not change is the same object as in the pass before. */
export class SourceReader {
  private readonly seen: Sources = new Map();
  private readonly before: Sources | undefined;

  constructor(previous?: SourceReader) {
    this.before = previous?.seen;
  }

  async one(path: string, file: string): Promise<SourceFile | undefined> {
    const read = await readSourceFile(path, this.before?.get(file));
    if (read) this.seen.set(file, read);
    return read;
  }

  async all(folder: string, prefix: string, names: string[]): Promise<Sources> {
    const sources: Sources = new Map();
    // In batches, so that a large project does not run out of file handles.
    for (let start = 0; start < names.length; start += READ_BATCH) {
      const batch = names
        .slice(start, start + READ_BATCH)
        .map(async (name) => [prefix + name, await this.one(join(folder, name), prefix + name)] as const);
      for (const [file, read] of await Promise.all(batch)) if (read) sources.set(file, read);
    }
    return sources;
  }
}

export function areSame(a: Sources, b: Sources): boolean {
  return a.size === b.size && [...a].every(([file, read]) => b.get(file) === read);
}

export function merged(...all: Sources[]): Sources {
  return new Map(all.flatMap((sources) => [...sources]));
}

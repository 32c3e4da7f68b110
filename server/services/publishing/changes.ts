import type { FileChange } from '@/lib/publishing/publishing';
import { nameOfFile } from '@/lib/routine/file-name';
import type { Sql } from '@/server/platform/database/database';
import { sha256 } from '@/server/platform/hash';
import type { Definitions } from '@/server/project/definitions';
import { SETTINGS_FILE } from '@/server/project/layout';
import { isRoutinePath, isRulePath, MEMORY_FILE } from '@/server/project/texts';

type Entry = Pick<FileChange, 'file' | 'via'> & { text: string };

function entriesOf({ texts, calls }: Definitions, path: string[] = []): [string, Entry][] {
  const via = path.length > 0 ? path.join(' → ') : null;
  return [
    ...Object.entries(texts).map(([file, text]): [string, Entry] => [JSON.stringify([via, file]), { file, via, text }]),
    ...calls.flatMap((called) => entriesOf(called, [...path, nameOfFile(called.file)])),
  ];
}

function kindOf(file: string): FileChange['kind'] {
  if (isRoutinePath(file)) return 'routine';
  if (isRulePath(file)) return 'rule';
  return file === SETTINGS_FILE || file === MEMORY_FILE ? 'settings' : 'agent';
}

export function changesBetween(from: Definitions, to: Definitions): FileChange[] {
  const [old, now] = [new Map(entriesOf(from)), new Map(entriesOf(to))];
  return [...new Map([...now, ...old])].flatMap(([key, { file, via }]) => {
    const [before = null, after = null] = [old.get(key)?.text, now.get(key)?.text];
    return before === after ? [] : [{ file, via, kind: kindOf(file), before, after }];
  });
}

export function withoutPrivateTexts(changes: FileChange[]): FileChange[] {
  return changes.map((change) =>
    change.kind === 'routine' || change.kind === 'test'
      ? change
      : { ...change, before: null, after: null, isWithheld: true },
  );
}

interface Version {
  number: number;
  hash: string;
  author: string | null;
}

/** Who wrote a part of these changes, as far as they came through this server. A change on disk has no author. */
export async function authorsOf(sql: Sql, name: string, live: number, changes: FileChange[]): Promise<string[]> {
  const authors = new Set<string | null>();
  for (const { file, kind, before, after } of changes) {
    if (kind !== 'routine' || after === null) continue;
    const versions = await sql.query<Version>(
      `SELECT number, hash, author FROM "RoutineVersion" JOIN "Routine" r ON r.id = "routineId"
       WHERE r.name = $1 ORDER BY number DESC`,
      [nameOfFile(file)],
    );
    for (const author of writersBetween(versions, before === null ? null : sha256(before), sha256(after)))
      authors.add(author);
  }
  // A rollback brings back older texts, so edits count from when the live ones were first published.
  const editors = await sql.query<{ author: string }>(
    `SELECT DISTINCT author FROM "FileEdit" WHERE file = ANY($3::text[]) AND at > (
       SELECT min(first."createdAt") FROM "Routine" r
       JOIN "Publication" p ON p."routineId" = r.id AND p.number = $2
       JOIN "Publication" first ON first."routineId" = r.id AND first.definitions = p.definitions WHERE r.name = $1)`,
    [name, live, changes.map(({ file }) => file)],
  );
  for (const { author } of editors) authors.add(author);
  return [...authors].filter((author) => author !== null).sort();
}

/**
 * Each version was written on top of the one before, so all count from `after` back to `before`. A text that came back,
 * by a restore or otherwise, brings along those who first wrote it. `versions` are newest first.
 */
export function writersBetween(versions: Version[], before: string | null, after: string): (string | null)[] {
  const reached = new Set([after]);
  let isWithin = false;
  return versions.flatMap(({ hash, author }) => {
    isWithin = hash !== before && (isWithin || reached.has(hash));
    if (isWithin) reached.add(hash);
    return isWithin ? [author] : [];
  });
}

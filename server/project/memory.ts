import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { readMemoryText } from '@/lib/claude/memory';
import { TOP } from '@/lib/finding';
import { Report } from '@/lib/report';
import { formatNumber } from '@/lib/words';
import { isWithin } from '@/server/platform/real-path';
import { dataDirOf } from '@/server/platform/settings';
import { listClaudePart } from './claude-folder';
import { CLAUDE_FOLDER, MEMORY_FILES } from './layout';
import type { CheckedFile } from './project';
import type { SourceFile } from './source-file';
import type { SourceReader } from './source-reader';

const MAX_HOPS = 4;
/** In one file. Each is looked for on every start of a run. */
const MAX_IMPORTS = 200;
/** About 50,000 tokens of English, in every request of every agent. */
const MAX_MEMORY_LENGTH = 200_000;
const PRIVATE_PART = /^(\.env.*|\.git|\.routinely)$/i;

const parsed = new WeakMap<SourceFile, ReturnType<typeof readMemoryText>>();

export interface Memory {
  text: string;
  /** Those that are read, and those that would be if someone wrote them. */
  paths: string[];
  files: CheckedFile[];
}

/** CLAUDE.md and its kin, each followed by what it imports. Nothing is read from outside the project. */
export async function readMemory(reader: SourceReader, dir: string): Promise<Memory> {
  const rules = listClaudePart(join(dir, CLAUDE_FOLDER), 'rules').map((name) => `${CLAUDE_FOLDER}/rules/${name}`);
  const roots = [...MEMORY_FILES, ...rules].filter((file) => isFile(join(dir, file)));
  if (roots.length === 0) return { text: '', paths: [], files: [] };
  const realDir = realpathSync(dir);
  const reports = new Map<string, Report>();
  const [parts, included] = [[] as string[], new Set<string>()];
  const paths = new Set<string>();
  let length = 0;

  /** Gives the reason if the file is left out. */
  async function include(path: string, hops: number): Promise<string | undefined> {
    const real = existsSync(path) ? realpathSync(path) : path;
    const file = relative(realDir, real).split(sep).join('/');
    // By the name that is written, which may be a link.
    const note = () => paths.add(relative(realDir, path));
    if (included.has(file)) return void note();
    const refusal = refusalOf(realDir, real, file);
    if (refusal) return refusal;
    if (hops > MAX_HOPS) return `imports go ${MAX_HOPS} files deep at most`;
    const read = await reader.one(real, `memory:${file}`);
    // "@name" is as often a person or a package.
    const isMeant = /\.(md|txt|json)$/i.test(file);
    if (isMeant || (read && !read.fault)) note();
    if (!read) return isMeant ? 'there is no such file' : undefined;
    if (read.fault) return 'it is too large, or not UTF-8 text';
    const content = parsed.get(read) ?? readMemoryText(read.source);
    parsed.set(read, content);
    if (length + content.text.length > MAX_MEMORY_LENGTH)
      return `project memory is limited to ${formatNumber(MAX_MEMORY_LENGTH)} characters`;
    included.add(file);
    length += content.text.length;
    if (content.text) parts.push(`Contents of ${file}:\n\n${content.text}`);
    const report = new Report(read.source);
    reports.set(file, report);
    const excess = content.imports[MAX_IMPORTS];
    if (excess) report.warning('limit', excess.range, `Only the first ${MAX_IMPORTS} imports of a file are read.`);
    for (const { path: written, range } of content.imports.slice(0, MAX_IMPORTS)) {
      const why = written.startsWith('~') ? OUTSIDE : await include(resolve(dirname(real), written), hops + 1);
      if (why) report.warning('unsupported', range, `@${written} is not imported: ${why}.`);
    }
    return undefined;
  }

  for (const file of roots) {
    const why = await include(join(realDir, file), 0);
    if (!why) continue;
    const report = new Report('');
    report.warning('unreadable', TOP, `Agents are not given this file: ${why}.`);
    reports.set(file, report);
  }
  const files = [...reports]
    .map(([file, { source, findings }]) => ({ file, source, findings }))
    .filter(({ file, findings }) => findings.length > 0 || roots.includes(file));
  return { text: parts.join('\n\n'), paths: [...paths], files };
}

/** While a sandboxed command runs, a missing CLAUDE.md is an empty folder. */
function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false; // A loop of links, or a file in the place of .claude/.
  }
}

const OUTSIDE = 'it lies outside the project';

function refusalOf(realDir: string, real: string, file: string): string | undefined {
  if (!isWithin(realDir, real)) return OUTSIDE;
  const dataDir = dataDirOf(realDir, process.env);
  const isData = existsSync(dataDir) && isWithin(realpathSync(dataDir), real);
  return isData || file.split('/').some((part) => PRIVATE_PART.test(part)) ? 'it may hold secrets' : undefined;
}

import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { MEGABYTE } from '@/lib/limits';
import { entriesOf } from '@/server/platform/real-path';

export interface WalkedFile {
  path: string;
  /** From the root. */
  name: string;
  isLink: boolean;
}

/** The rules of one file. `folder` ends in a slash. */
interface Rules {
  folder: string;
  ignore: Ignore;
}

/** The files under `root` that Git would not ignore, in order of name. It follows no link. */
export function* walk(
  root: string,
  workDir: string,
  maxDepth: number,
  wants: (file: WalkedFile) => boolean,
): Generator<WalkedFile> {
  const start = join(root, '/');
  function* visit(folder: string, inherited: Rules[], depth: number): Generator<WalkedFile> {
    const entries = entriesOf(folder);
    const has = (name: string) => entries.some((entry) => entry.name === name);
    const rules = [
      ...(has('.gitignore') ? rulesIn(folder, '.gitignore') : []),
      // A repository inside another has only its own rules.
      ...(has('.git') ? rulesIn(folder, '.git/info/exclude') : stillApplying(inherited, folder)),
    ];
    for (const entry of entries) {
      const path = folder + entry.name;
      if (entry.name === '.git') continue;
      if (entry.isDirectory()) {
        if (depth < maxDepth && !isIgnored(`${path}/`, rules)) yield* visit(`${path}/`, rules, depth + 1);
      } else if (entry.isFile() || entry.isSymbolicLink()) {
        const file = { path, name: path.slice(start.length), isLink: entry.isSymbolicLink() };
        // In this order, because the rules cost far more.
        if (wants(file) && !isIgnored(path, rules)) yield file;
      }
    }
  }
  yield* visit(start, rulesAbove(root, workDir), 1);
}

/** The nearest rules decide. */
function isIgnored(path: string, rules: Rules[]): boolean {
  for (const { folder, ignore } of rules) {
    const { ignored, unignored } = ignore.test(path.slice(folder.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** In an ignored folder that was asked for by name, or that nearer rules let in, these would ignore everything. */
function stillApplying(rules: Rules[], folder: string): Rules[] {
  return rules.filter((above) => !above.ignore.ignores(folder.slice(above.folder.length)));
}

/** Up to the top of the repository or, outside one, to the work folder. */
function rulesAbove(root: string, workDir: string): Rules[] {
  const chain = [root];
  for (let folder = root; folder !== '/'; folder = dirname(folder)) chain.push(dirname(folder));
  const repository = chain.findIndex((folder) => existsSync(join(folder, '.git')));
  return chain
    .slice(1, (repository === -1 ? chain.indexOf(workDir) : repository) + 1)
    .flatMap((folder) => ['.gitignore', '.git/info/exclude'].flatMap((file) => rulesIn(join(folder, '/'), file)));
}

function rulesIn(folder: string, file: string): Rules[] {
  try {
    const stats = lstatSync(folder + file);
    if (!stats.isFile() || stats.size > MEGABYTE) return [];
    const text = new TextDecoder().decode(readFileSync(folder + file));
    return [{ folder, ignore: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }];
  } catch {
    return [];
  }
}

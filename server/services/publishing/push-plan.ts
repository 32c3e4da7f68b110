import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { textProblem } from '@/lib/files/text';
import type { PushResult } from '@/lib/publishing/publishing';
import { checkSettings } from '@/lib/routine/check-settings';
import { nameOfFile } from '@/lib/routine/file-name';
import { UserError } from '@/server/platform/errors';
import { MCP_FILE, SETTINGS_FILE } from '@/server/project/layout';
import { checkSources, type Project } from '@/server/project/project';
import { pushableIn } from '@/server/project/pushable';
import { readSourceFile } from '@/server/project/source-file';
import {
  allOf,
  arrange,
  asSources,
  isDefinitionPath,
  isRoutinePath,
  isTestPath,
  type Texts,
} from '@/server/project/texts';

export interface FileStep {
  file: string;
  action: PushResult['files'][number]['action'];
  before?: string;
  after?: string;
}

interface PushRules {
  prune: boolean;
  isAdmin: boolean;
  /** Whether the folder gets the files of protected routines. */
  publishes: boolean;
  guarded: string[];
}

/** What a push does to each file that differs. Everything that its sender may not do is refused here. */
export async function planPush(folder: Project, texts: Texts, rules: PushRules): Promise<FileStep[]> {
  const isGuarded = (file: string) =>
    isRoutinePath(file) && !isTestPath(file) && rules.guarded.includes(nameOfFile(file));
  const steps: FileStep[] = [];
  for (const [file, after] of Object.entries(texts)) {
    if (!isDefinitionPath(file) && !isTestPath(file))
      throw new UserError('invalid', `${JSON.stringify(file)} is not a definition's path, so it cannot be pushed.`);
    const problem = textProblem(after);
    if (problem) throw new UserError('invalid', `${file}: ${problem}`);
    const read = await readSourceFile(join(folder.dir, file));
    if (read?.fault) throw new UserError('conflict', `The server's ${file} is left as it is. ${read.fault.message}`);
    if (read?.source === after || (isGuarded(file) && !rules.publishes)) continue;
    steps.push({ file, action: read ? 'changed' : 'added', before: read?.source, after });
  }
  for (const [file, { source, fault }] of await pushableIn(folder)) {
    if (Object.hasOwn(texts, file)) continue;
    if (rules.prune && isGuarded(file))
      throw new UserError(
        'conflict',
        `"${nameOfFile(file)}" is protected, so ${file} cannot be removed. An admin can lift the protection.`,
      );
    steps.push({ file, action: rules.prune && !fault ? 'removed' : 'kept', before: source });
  }
  for (const step of steps.filter(({ action }) => action !== 'kept')) {
    refuseLinks(folder.dir, step.file);
    if (!rules.isAdmin) refuseAdminsPart(step);
  }
  return steps;
}

/** A link can lead anywhere, and a push must stay among the definitions. */
function refuseLinks(dir: string, file: string): void {
  const parts = file.split('/');
  const link = parts
    .map((_, index) => parts.slice(0, index + 1).join('/'))
    .find((path) => lstatSync(join(dir, path), { throwIfNoEntry: false })?.isSymbolicLink());
  if (link)
    throw new UserError(
      'conflict',
      `${link} is a symbolic link on the server, and a push writes through none. Change ${file} there.`,
    );
}

/** It names what an author may change, so a setting that is added later is an admin's. */
function refuseAdminsPart({ file, before = '', after = '' }: FileStep): void {
  const refuse = (what: string) =>
    new UserError(
      'forbidden',
      `Only an admin may change ${what}. Push it as the server has it, or use an admin's token.`,
    );
  if (file === MCP_FILE || file === '.claude/settings.json') throw refuse(file);
  if (file !== SETTINGS_FILE) return;
  const [old, now] = [before, after].map((text) => new Map(Object.entries(checkSettings(text).settings)));
  const keys = [...new Set([...(old?.keys() ?? []), ...(now?.keys() ?? [])])]
    .filter((key) => key !== 'config' && key !== 'ignoreList' && !isDeepStrictEqual(old?.get(key), now?.get(key)))
    .map((key) => (key === 'networkAllow' ? 'network' : key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)));
  if (keys.length > 0) throw refuse(`${keys.map((key) => `"${key}"`).join(' and ')} in ${file}`);
}

/** The project as it would be with these texts, and without the files that the steps remove. */
export function projectAfter(folder: Project, texts: Texts, steps: FileStep[]): Project {
  const files = new Map([...allOf(folder.sources), ...asSources(texts)]);
  for (const { file, action } of steps) if (action === 'removed') files.delete(file);
  for (const file of Object.keys(texts).filter(isTestPath)) files.delete(file);
  return checkSources(folder.dir, arrange(files, folder.sources.memory));
}

const errorsOf = ({ files }: Project) =>
  files.flatMap(({ file, findings }) =>
    findings.filter(({ severity }) => severity === 'error').map((error) => ({ ...error, file })),
  );

/** A file that is not sent, and was broken before, stops nothing. */
export function refuseErrors(before: Project, after: Project, texts: Texts): void {
  const broken = new Set(errorsOf(before).map(({ file }) => file));
  const problems = errorsOf(after)
    .filter(({ file }) => Object.hasOwn(texts, file) || !broken.has(file))
    .map(({ file, line, column, message }) => ({ path: `${file}:${line}:${column}`, message }));
  if (problems.length === 0) return;
  const lines = problems.slice(0, 10).map(({ path, message }) => `${path}: ${message}`);
  throw new UserError(
    'invalid',
    ['The server would have errors, so nothing was pushed.', ...lines].join('\n'),
    problems,
  );
}

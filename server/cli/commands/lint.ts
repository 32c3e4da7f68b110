import { stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { readChecklist } from '@/lib/checklist/sections';
import { importCommand } from '@/lib/claude/command';
import { importSettings } from '@/lib/claude/settings';
import { applyEdits, hasErrors, type TextEdit } from '@/lib/finding';
import { checkRuleFile } from '@/lib/heal/rules/check';
import { checkMcpFile } from '@/lib/providers/read-mcp';
import { checkSettings } from '@/lib/routine/check-settings';
import { formatCount } from '@/lib/words';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';
import { checkAnyAgentFile } from '@/server/project/agent-file';
import { checkArticleFile } from '@/server/project/healing-files';
import {
  AGENTS_FOLDER,
  CLASSIFIERS_FOLDER,
  CLAUDE_FOLDER,
  isAgentName,
  isArticleName,
  isClaudeFile,
  isRoutineName,
  isTestName,
  KNOWLEDGE_FOLDER,
  listFolder,
  MCP_FILE,
  PROJECT_PARTS,
  ROUTINES_FOLDER,
  SETTINGS_FILE,
} from '@/server/project/layout';
import { type CheckedFile, checkRoutineText, type Project, ProjectLoader } from '@/server/project/project';
import { asWarning, readSourceFile } from '@/server/project/source-file';
import { checkTestFile, readTestFiles, type TestSource, testedName } from '@/server/project/test-files';
import { formatFindings } from '../findings';
import { githubAnnotations, sarifLog } from '../lint-formats';

type Format = 'text' | 'json' | 'github' | 'sarif';

/** One fix can bring another fault to light, as a mended agent's name does for its inputs. */
const MAX_FIX_PASSES = 10;

/** Checks the project, or the given files and folders. Gives the exit code. */
export async function lint(
  paths: string[],
  options: { project: string; json?: boolean; fix?: boolean; format?: Format },
): Promise<number> {
  const loader = new ProjectLoader(options.project);
  const targets: string[] = [];
  const folders: string[] = [];
  for (const path of paths) {
    const found =
      (await findFiles(resolve(path))) ??
      (await findFiles(resolve(loader.dir, path))) ??
      (await filesOfRoutine(loader, path));
    if (!found) {
      throw new UserError(
        'not-found',
        `There is no file or folder ${path}. Give a routine, an agent, a rule, ${SETTINGS_FILE} or a folder of them.`,
      );
    }
    targets.push(...found);
    folders.push(resolve(path), resolve(loader.dir, path));
  }
  const check = async (): Promise<CheckedFile[]> => {
    const project = await loader.load();
    const own = [...project.files, ...(await readTestFiles(project.dir)).map((tests) => checkTestFile(project, tests))];
    if (paths.length === 0) return own;
    const inside = own
      .map(({ file }) => join(project.dir, file))
      .filter(
        (path) => !path.startsWith(join(project.dir, '~')) && folders.some((folder) => path.startsWith(folder + sep)),
      );
    return checkFiles(project, own, new Set([...targets, ...inside]));
  };

  let files = await check();
  let fixed = 0;
  for (let pass = 0; options.fix && pass < MAX_FIX_PASSES; pass++) {
    const count = await fixFiles(loader.dir, files);
    if (count === 0) break;
    fixed += count;
    files = await check();
  }
  print(files, summarise(files, fixed), options.json ? 'json' : options.format, loader.dir);
  return files.some(({ findings }) => hasErrors(findings)) ? 1 : 0;
}

/** `run` and `test` take a routine's name, so this does too. */
async function filesOfRoutine(loader: ProjectLoader, name: string): Promise<string[] | undefined> {
  const routine = (await loader.load()).routines.get(name);
  if (!routine) return undefined;
  const tests = listFolder(join(loader.dir, ROUTINES_FOLDER)).filter(
    (file) => isTestName(file) && testedName(file) === name,
  );
  return [join(loader.dir, routine.file), ...tests.map((file) => join(loader.dir, ROUTINES_FOLDER, file))];
}

async function findFiles(path: string): Promise<string[] | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats && [path];
  const names = listFolder(path);
  if (names.includes(ROUTINES_FOLDER) || names.includes(SETTINGS_FILE)) {
    // The other YAML files in a project's root are not Routinely's.
    const parts = PROJECT_PARTS.map((name) => findFiles(join(path, name)));
    return (await Promise.all(parts)).flatMap((files) => files ?? []);
  }
  const folder = basename(path);
  if (folder === CLAUDE_FOLDER) return [];
  const accepts = folder === AGENTS_FOLDER ? isAgentName : folder === KNOWLEDGE_FOLDER ? isArticleName : isRoutineName;
  return names.filter(accepts).map((name) => join(path, name));
}

async function checkFiles(project: Project, own: CheckedFile[], paths: Set<string>): Promise<CheckedFile[]> {
  const loaded = new Map(own.map((checked) => [checked.file, checked]));
  const files: CheckedFile[] = [];
  for (const path of paths) {
    const file = relative(project.dir, path).split(sep).join('/');
    const checked = loaded.get(file) ?? (await checkOutsideFile(project, path, file));
    if (checked) files.push(checked);
  }
  return files;
}

async function checkOutsideFile(project: Project, path: string, file: string): Promise<CheckedFile | undefined> {
  const read = await readSourceFile(path);
  if (!read) return undefined;
  const { source, fault } = read;
  if (fault) return { file, source, findings: [fault] };
  if (isTestName(basename(path))) return checkOutsideTests(project, path, { file, source });
  if (basename(path) === SETTINGS_FILE) return { file, source, findings: checkSettings(source).findings };
  if (basename(path) === MCP_FILE) return { file, source, findings: checkMcpFile(source).findings.map(asWarning) };
  if (/settings.*\.json$/i.test(basename(path))) return { file, source, findings: importSettings(source).findings };
  if (/(^|\/)(SKILL|commands\/.*)\.md$/.test(file)) {
    return { file, source, findings: importCommand(source, file).asAgent((name) => project.agents.get(name)).findings };
  }
  const hasSteps = /^\ufeff?(workflow|steps)\s*:/m.test(source);
  const folder = basename(dirname(path));
  if (folder === KNOWLEDGE_FOLDER) return { file, source, findings: checkArticleFile(source, file).findings };
  if (folder === CLASSIFIERS_FOLDER || (!hasSteps && /^\ufeff?(- +)?error_type\s*:/m.test(source))) {
    return { file, source, findings: checkRuleFile(source).findings };
  }
  const hasAgentKey = /^\ufeff?(role|system_prompt|command|input_schema|output_schema)\s*:/m.test(source);
  const isAgent = /\.md$/i.test(path)
    ? folder !== ROUTINES_FOLDER && (/^\s*---/.test(source) || readChecklist(source).steps.length === 0)
    : hasAgentKey && !hasSteps;
  if (!isAgent && folder !== AGENTS_FOLDER) return checkRoutineText(project, file, source);
  return { file, source, findings: checkAnyAgentFile(file, read, { config: project.context.config }).findings };
}

/** They are about the routine beside them, which need not be the project's. */
async function checkOutsideTests(project: Project, path: string, tests: TestSource): Promise<CheckedFile> {
  const name = `${testedName(tests.file)}.yaml`;
  const beside = basename(dirname(path)) !== AGENTS_FOLDER && (await readSourceFile(join(dirname(path), name)));
  return checkTestFile(project, tests, beside ? checkRoutineText(project, name, beside.source) : undefined);
}

/** Applies the fixes that do not overlap, and counts them. The user's own files and Claude Code's stay as they are. */
async function fixFiles(dir: string, files: CheckedFile[]): Promise<number> {
  let count = 0;
  for (const { file, source, findings } of files) {
    if (file.startsWith('~/') || isClaudeFile(file)) continue;
    const edits: TextEdit[] = [];
    for (const { fix } of findings) {
      if (!fix || fix.edits.some((edit) => edits.some(({ start, end }) => edit.start <= end && start <= edit.end)))
        continue;
      edits.push(...fix.edits);
      count++;
    }
    if (edits.length === 0) continue;
    await writeFile(resolve(dir, file), applyEdits(source, edits)).catch((error: unknown) => {
      throw new UserError(
        'invalid',
        `${file} cannot be written (${codeOf(error) ?? messageOf(error)}). Check its permissions.`,
      );
    });
  }
  return count;
}

function summarise(files: CheckedFile[], fixed: number): string {
  if (files.length === 0)
    return `There is nothing to check. Routines go in ${ROUTINES_FOLDER}/; "routinely init" adds examples.`;
  const findings = files.flatMap((file) => file.findings);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const fixable = findings.filter(({ fix }) => fix).length;
  const tally =
    findings.length > 0
      ? `${formatCount(errors, 'error')}, ${formatCount(findings.length - errors, 'warning')}`
      : 'No problems';
  return [
    ...(fixed > 0 ? [`Fixed ${formatCount(fixed, 'problem')}.`] : []),
    `${tally} in ${formatCount(files.length, 'file')}.`,
    ...(fixable > 0 ? [`"routinely lint --fix" mends ${fixable}.`] : []),
  ].join(' ');
}

function rowsOf(files: CheckedFile[]): object[] {
  return files.flatMap(({ file, findings }) =>
    findings.map(({ line, column, severity, code, message, ...rest }) => ({
      ...{ file, line, column, severity, code, message },
      ...rest,
    })),
  );
}

function print(files: CheckedFile[], summary: string, format: Format | undefined, projectDir: string): void {
  if (format === 'json' || format === 'sarif') {
    process.stdout.write(
      `${JSON.stringify(format === 'json' ? rowsOf(files) : sarifLog(files, projectDir), null, 2)}\n`,
    );
    process.stderr.write(`${summary}\n`);
    return;
  }
  const color = process.stdout.isTTY && process.stdout.hasColors();
  const reports =
    format === 'github'
      ? githubAnnotations(files, projectDir)
      : files.map((file) => formatFindings(file, { color })).filter(Boolean);
  process.stdout.write(`${[...reports, summary].join('\n')}\n`);
}

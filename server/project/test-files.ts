import { join } from 'node:path';
import { ownValue } from '@/lib/json';
import { didYouMean } from '@/lib/routine/suggest';
import { readTests, type TestFile } from '@/lib/routine-tests/read';
import { AGENTS_FOLDER, CLAUDE_FOLDER, isTestName, listFolder, ROUTINES_FOLDER } from './layout';
import { libraryRoutines } from './library-routines';
import type { CheckedFile, Project, RoutineFile } from './project';
import { findingAtTop, type SourceFile } from './source-file';
import { SourceReader } from './source-reader';

const TEST_FOLDERS = [ROUTINES_FOLDER, `${CLAUDE_FOLDER}/${ROUTINES_FOLDER}`, AGENTS_FOLDER];
const MAX_ERRORS_SHOWN = 10;

export type TestSource = Pick<CheckedFile, 'file' | 'source'> & Pick<SourceFile, 'fault'>;

export interface CheckedTests extends CheckedFile, TestFile {
  routine?: RoutineFile;
  /** Why no test of it can run, where the fault lies in another file. */
  obstacle?: string;
}

/** The routine or agent that a test file is for. */
export function testedName(file: string): string {
  return file.replace(/^.*\//, '').replace(/\.test\.ya?ml$/i, '');
}

export async function readTestFiles(dir: string): Promise<TestSource[]> {
  const reader = new SourceReader();
  const folders = TEST_FOLDERS.map((folder) =>
    reader.all(join(dir, folder), `${folder}/`, listFolder(join(dir, folder)).filter(isTestName)),
  );
  return (await Promise.all(folders)).flatMap((sources) => [...sources].map(([file, read]) => ({ file, ...read })));
}

/** Tests of the project's routines or agents in a folder where people expect them to be read, and they are not. */
export function strayTestFiles({ dir, routines, agents }: Project): string[] {
  return ['test', 'tests']
    .flatMap((folder) => listFolder(join(dir, folder)).map((name) => `${folder}/${name}`))
    .filter((file) => isTestName(file) && (routines.has(testedName(file)) || agents.has(testedName(file))));
}

/** Checks tests against the routine or agent of their file's name, or against `draft`. */
export function checkTestFile(
  project: Project,
  { file, source, fault }: TestSource,
  draft?: RoutineFile,
): CheckedTests {
  const refused = (finding = fault) => {
    const findings = finding ? [finding] : [];
    return { file, source, findings, ownFindings: findings, tests: [] };
  };
  if (fault) return refused();
  const name = testedName(file);
  const isOfAgent = !draft && file.split('/').at(-2) === AGENTS_FOLDER;
  const routine = isOfAgent ? undefined : (draft ?? project.routines.get(name));
  const beside = (source: string) => source.replace(/\.\w+$/, '') === `${AGENTS_FOLDER}/${name}`;
  const agents = isOfAgent ? [...project.agents.values()] : [];
  const agent = agents.find(({ source }) => beside(source)) ?? agents.find((each) => each.name === name);
  if (!routine && !agent) {
    const broken = isOfAgent && project.files.find((each) => beside(each.file));
    if (broken) return { ...refused(), obstacle: `${broken.file} has errors, which "routinely lint" shows.` };
    const [kind, names] = isOfAgent ? ['agent', project.agents] : ['routine', project.routines];
    const advice = didYouMean(name, names.keys()) || ' A test file is named after what it tests.';
    return refused(findingAtTop('name-mismatch', `There is no ${kind} "${name}" for these tests.${advice}`));
  }
  const read = readTests(source, {
    routine: routine?.routine,
    agent,
    findAgent: (wanted) =>
      ownValue(routine?.routine?.agents ?? {}, wanted) ??
      routine?.ownAgents?.find((each) => each.name === wanted) ??
      project.agents.get(wanted),
    findRoutine: (wanted) => (project.routines.get(wanted) ?? libraryRoutines().get(wanted))?.routine,
  });
  const errors = routine?.findings.filter(({ severity }) => severity === 'error') ?? [];
  const lines = errors
    .slice(0, MAX_ERRORS_SHOWN)
    .map((each) => `${routine?.file}:${each.line}:${each.column} ${each.message}`);
  const obstacle =
    errors.length > 0 ? [`${routine?.file} has errors, so no test ran.`, ...lines].join('\n') : undefined;
  return { file, source, routine, obstacle, ...read };
}

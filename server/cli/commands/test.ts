import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { didYouMean } from '@/lib/routine/suggest';
import { junitOf } from '@/lib/routine-tests/junit';
import { describeProblem, describeTally, type TestFileResult, tallyOf } from '@/lib/routine-tests/result';
import { codeOf, messageOf, UserError } from '@/server/platform/errors';
import { readSettings } from '@/server/platform/settings';
import { loadProject, type Project } from '@/server/project/project';
import { checkTestFile, readTestFiles, strayTestFiles, type TestSource, testedName } from '@/server/project/test-files';
import { engineFor } from '@/server/runtime';
import { runTests, type TestRequest } from '@/server/services/routine-tests/run';
import { EXIT } from '../exit';
import { harmless, paint, printJson } from '../terminal';

interface TestOptions {
  project: string;
  routine?: string;
  json?: boolean;
  junit?: string;
}

/** Runs the project's tests, or those that `name` and `--routine` choose. Gives the exit code. */
export async function test(name: string | undefined, options: TestOptions): Promise<number> {
  const settings = readSettings(options.project, process.env);
  const project = await loadProject(settings.projectDir);
  const engine = engineFor(settings);
  const stream = options.json ? process.stderr : process.stdout;
  // A run of all tests that left one out would let CI pass on nothing.
  const [stray] = name === undefined && options.routine === undefined ? strayTestFiles(project) : [];
  if (stray) throw misplaced(stray);
  const files: TestFileResult[] = [];
  for (const request of choose(project, await readTestFiles(project.dir), name, options.routine)) {
    const result = await runTests(engine, project, request);
    files.push(result);
    if (!options.json) stream.write(describeFile(result, stream));
  }
  const tally = tallyOf(files.flatMap(({ tests }) => tests));
  if (tally.passed + tally.failed === 0) {
    const owner = options.routine ?? name;
    const place = owner && !project.routines.has(owner) ? `agents/${owner}` : `routines/${owner ?? 'NAME'}`;
    stream.write(`No tests found. They go in ${place}.test.yaml.\n`);
  }
  if (options.junit !== undefined) await writeReport(options.junit, junitOf(files));
  if (options.json) printJson({ ...tally, files });
  stream.write(`${paint(stream)(tally.failed > 0 ? 'red' : 'green', describeTally(tally))}\n`);
  return tally.failed > 0 ? EXIT.failed : EXIT.succeeded;
}

/** `name` is that of a routine or an agent, the path of its file or its test file, or else a part of the names of tests. */
function choose(project: Project, all: TestSource[], name?: string, routine?: string): TestRequest[] {
  const owners = [...project.routines.keys(), ...project.agents.keys(), ...all.map(({ file }) => testedName(file))];
  if (routine !== undefined && !owners.includes(routine))
    throw new UserError(
      'not-found',
      `There is no routine "${routine}".${didYouMean(routine, project.routines.keys())}`,
    );
  const files = all.filter(({ file }) => routine === undefined || testedName(file) === routine);
  if (name === undefined) return files.map((tests) => ({ tests }));

  const paths = [resolve(name), resolve(project.dir, name)];
  const isGiven = (file: string): boolean => paths.includes(resolve(project.dir, file));
  const named = files.filter(
    ({ file }) => testedName(file) === name || isGiven(file) || isGiven(file.replace(/\.test(?=\.\w+$)/i, '')),
  );
  const isOwner = routine === undefined && owners.includes(name) && project.agents.get(name)?.kind !== 'built-in';
  if (named.length > 0 || isOwner) return named.map((tests) => ({ tests }));

  const only = (title: string): boolean => title.toLowerCase().includes(name.toLowerCase());
  const titles = files.map((tests) => checkTestFile(project, tests).tests.map((each) => each.name));
  const matching = files.filter((_, index) => titles[index]?.some(only));
  if (matching.length > 0) return matching.map((tests) => ({ tests, only }));
  if (/\.ya?ml$/i.test(name) && paths.some((path) => existsSync(path))) throw misplaced(name, routine);
  const advice = didYouMean(name, [...owners, ...titles.flat()]) || ' With no name, all tests run.';
  throw new UserError('not-found', `There is no routine, agent or test "${name}".${advice}`);
}

function misplaced(file: string, routine?: string): UserError {
  return new UserError(
    'invalid',
    `${file} is not read as a test file${routine ? ` of "${routine}"` : ''}. Tests go in routines/NAME.test.yaml or agents/NAME.test.yaml.`,
  );
}

function describeFile({ file, tests }: TestFileResult, stream: NodeJS.WriteStream): string {
  const painted = paint(stream);
  const block = (text: string): string => `${harmless(text).replace(/^(?=.)/gm, '      ')}\n\n`;
  const colored = (text: string): string =>
    text.replace(/^ {8}([-+]) .*/gm, (line, mark) => painted(mark === '-' ? 'green' : 'red', line));
  const lines = tests.flatMap(({ name, status, problems, warnings }) => [
    `  ${status === 'passed' ? painted('green', '✓') : painted('red', '✗')} ${harmless(name)}\n`,
    ...problems.map((problem) => colored(block(describeProblem(file, problem)))),
    ...warnings.map(({ message, ...rest }) =>
      painted('yellow', block(describeProblem(file, { ...rest, message: `warning: ${message}` }))),
    ),
  ]);
  return `${painted('bold', harmless(file))}\n${lines.join('').replace(/\n?$/, '').trimEnd()}\n\n`;
}

async function writeReport(path: string, xml: string): Promise<void> {
  try {
    await mkdir(dirname(resolve(path)), { recursive: true });
    await writeFile(path, xml);
  } catch (error) {
    const why = codeOf(error) ?? messageOf(error);
    throw new UserError('invalid', `${path} cannot be written (${why}). Give --junit the path of a file.`);
  }
}

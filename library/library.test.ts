import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeProblem } from '@/lib/routine-tests/result';
import { readSettings } from '@/server/platform/settings';
import { entryNames, readEntry } from '@/server/project/library';
import { loadProject } from '@/server/project/project';
import { EXAMPLES_DIR } from '@/server/project/routine-files';
import { readTestFiles, testedName } from '@/server/project/test-files';
import { engineFor } from '@/server/runtime';
import { modelAgentsOf } from '@/server/services/launch/models';
import { describeEntry, listEntries } from '@/server/services/library/catalog';
import { runTests } from '@/server/services/routine-tests/run';
import { installed } from './testing/installed';

/** Lints a project and runs its tests. Gives what is wrong, warnings too, and the routines that have no test. */
async function faultsIn(dir: string): Promise<string[]> {
  const project = await loadProject(dir);
  const faults = project.files.flatMap(({ file, findings }) => findings.map((each) => describeProblem(file, each)));
  const untested = new Set(project.routines.keys());
  for (const tests of await readTestFiles(dir)) {
    const result = await runTests(engineFor(readSettings(dir, {})), project, { tests });
    if (result.passed > 0) untested.delete(testedName(tests.file));
    for (const { problems, warnings } of result.tests)
      faults.push(...[...problems, ...warnings].map((each) => describeProblem(tests.file, each)));
  }
  return [...faults, ...[...untested].map((name) => `${name} has no test that passes.`)];
}

test('the examples lint clean, pass their tests, and need no model, secret or schedule', async () => {
  expect(await faultsIn(EXAMPLES_DIR)).toEqual([]);
  for (const { routine } of (await loadProject(EXAMPLES_DIR)).routines.values())
    expect([modelAgentsOf(routine), routine.secrets, routine.schedule]).toEqual([[], [], undefined]);
});

test.each(entryNames())('%s, installed alone, lints clean and passes its tests', async (name) => {
  expect(await faultsIn(installed(name).dir)).toEqual([]);
  expect(describeEntry(name).about.summary).not.toBe('');
});

test('no two entries have a file in the same place', () => {
  const files = entryNames().flatMap((name) => Object.keys(readEntry(name).files));
  expect(files.filter((file, index) => files.indexOf(file) !== index)).toEqual([]);
});

test('docs/library.md lists every entry as it is; "vitest run library/library --update" rewrites the list', async () => {
  const list = listEntries().map(({ name, group, summary, needs }, index, all) => {
    const head = group === all[index - 1]?.group ? '' : `\n### ${group}\n\n| Entry | Does | Needs |\n|---|---|---|\n`;
    const needed = [...(needs.model ? ['a model'] : []), ...needs.secrets.map((s) => `\`${s}\``), ...needs.programs];
    return `${head}| \`${name}\` | ${summary.replace(/\s+/g, ' ').trim()} | ${needed.join(', ')} |\n`;
  });
  const page = readFileSync('docs/library.md', 'utf8');
  const wanted = page.replace(/(?<=^## Entries\n).*?(?=^\n## )/ms, () => list.join(''));
  await expect(wanted).toMatchFileSnapshot('../docs/library.md');
  expect(wanted).toContain(list.join(''));
});

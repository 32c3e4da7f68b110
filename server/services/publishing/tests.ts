import type { FileChange, Proposal } from '@/lib/publishing/publishing';
import { describeTally } from '@/lib/routine-tests/result';
import type { Engine } from '@/server/engine/run-context';
import { sha256 } from '@/server/platform/hash';
import type { Definitions } from '@/server/project/definitions';
import type { DiskFile } from '@/server/project/routine-files';
import { findingAtTop } from '@/server/project/source-file';
import { isTestPath } from '@/server/project/texts';
import { runsPrograms, runTests } from '../routine-tests/run';
import type { Plan } from './proposal';
import type { FileStep } from './push-plan';

/** The test file as it is now, against the one that was published. */
export function testChanges({ tests: published }: Definitions, tests: DiskFile): FileChange[] {
  const [before, after] = [published?.text ?? null, tests.state === 'text' ? tests.text : null];
  const file = after === null ? (published?.file ?? tests.file) : tests.file;
  return before === after ? [] : [{ file, via: null, kind: 'test', before, after }];
}

/** What a push makes of a routine's test file, which a dry run has not written. Nothing if it leaves that alone. */
export function pushedTests(routineFile: string, steps: FileStep[]): DiskFile | undefined {
  const stem = routineFile.replace(/\.\w+$/, '.test.');
  const step = steps.find(
    ({ file, action }) => action !== 'kept' && isTestPath(file) && file.replace(/\w+$/, '') === stem,
  );
  if (!step) return undefined;
  const { file, after: text } = step;
  return text === undefined ? { state: 'missing', file } : { state: 'text', file, text, hash: sha256(text) };
}

/**
 * The proposal with the result of the routine's tests, which is no part of its hash. Never within a transaction: tests
 * take time, and a program that one runs asks the database for its sandbox. What only looks starts no program.
 */
export async function testedProposal(
  engine: Engine,
  { proposal, candidate }: Plan,
  { onlyLooks = false } = {},
): Promise<Proposal> {
  const { project, root, tests: disk } = candidate;
  if (proposal.refusal || disk.state === 'missing') return proposal;
  const { file } = disk;
  const tests =
    disk.state === 'text'
      ? { file, source: disk.text }
      : { file, source: '', fault: findingAtTop('unreadable', disk.fault) };
  if (onlyLooks && runsPrograms(project, tests, root)) {
    const summary = 'Not run yet, since they start a program. They run with the request.';
    return { ...proposal, checks: [...proposal.checks, { name: 'Tests', summary, findings: [] }] };
  }
  const result = await runTests(engine, project, { routine: root, tests });
  const findings = result.tests.flatMap(({ name, problems }) =>
    problems.map(({ line, column, message }) => ({
      ...findingAtTop('invalid-value', `"${name}" fails: ${message}`),
      ...{ file, line, column },
    })),
  );
  const [first] = findings;
  return {
    ...proposal,
    checks: [...proposal.checks, { name: 'Tests', summary: describeTally(result), findings }],
    refusal: first ? `Its tests do not pass. ${file}:${first.line}: ${first.message}` : null,
  };
}

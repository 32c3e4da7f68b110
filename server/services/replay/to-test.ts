import type { JsonObject } from '@/lib/json';
import { appendTest } from '@/lib/replay/append-test';
import { familyOf } from '@/lib/replay/recording';
import type { RunTest } from '@/lib/replay/replay';
import { secretsNotSeen } from '@/lib/replay/secrets';
import { testCaseOf } from '@/lib/replay/test-case';
import { configIn } from '@/lib/routine/environments';
import { isSettled } from '@/lib/run/status';
import { UserError } from '@/server/platform/errors';
import type { Actor, App } from '../app';
import { readTestFile, saveTestFile } from '../files/test-file';
import { runTests } from '../routine-tests/run';
import { readDraft } from './draft';
import { readFamily } from './past-runs';
import { MAX_SECONDS_A_RUN, reproduce } from './reproduce';

/** Makes a test of a stored run, and with `save` adds it to its routine's test file. */
export async function runToTest(
  app: App,
  actor: Actor,
  wanted: { run: string; name?: string; save?: boolean },
): Promise<RunTest> {
  const past = await readFamily(app, wanted.run);
  const { status, routine } = past.state;
  if (!isSettled(status)) throw new UserError('conflict', `Run ${past.id} is still ${status}. Wait for it to end.`);
  const { project, file: draft } = await readDraft(app, { name: routine.name });
  const disk = await readTestFile(app, routine.name);
  const { file } = disk;
  const refuse = (why: string) => new UserError('conflict', `The test was not added to ${file}. ${why}`);
  function added(text: string, test: JsonObject): string {
    const result = appendTest(text, test);
    if (result.refusal !== undefined) throw refuse(result.refusal);
    return result.text;
  }

  const found = await reproduce(app.engine, past, AbortSignal.timeout(MAX_SECONDS_A_RUN * 1000));
  const again = 'baseline' in found ? found : undefined;
  const name = wanted.name?.trim() || `as run ${past.id} of ${past.createdAt.slice(0, 10)}`;
  const plan = {
    ...{ name, config: configIn(project.settings, past.environment) },
    unset: again?.unset ?? secretsNotSeen(familyOf(past)),
    outputsAgain: again?.baseline.get('')?.outputs,
  };
  async function attempt(detail: 'all' | 'last', isStrict: boolean) {
    const test = testCaseOf(past, { ...plan, detail, isStrict });
    const text = added('', test);
    const { tests } = await runTests(app.engine, project, { routine: draft, tests: { file, source: text } });
    return { test, text, failures: tests.flatMap(({ problems }) => problems.map(({ message }) => message)) };
  }

  // A test cannot say all that an error held, so a heal may go otherwise. Then it makes do with less.
  let best = await attempt(again?.detail ?? 'all', true);
  for (const detail of ['all', 'last'] as const) {
    const looser = best.failures.length > 0 ? await attempt(detail, false) : undefined;
    if (looser?.failures.length === 0) best = looser;
  }
  const { test, text, failures } = best;
  if (wanted.save) {
    if (disk.state === 'unreadable') throw refuse(disk.fault);
    const [before, baseHash] = disk.state === 'text' ? [disk.text, disk.hash] : ['', null];
    const { isSaved } = await saveTestFile(app, actor, { name: routine.name, text: added(before, test), baseHash });
    if (!isSaved) throw refuse('It changed just now. Try again.');
  }
  return { routine: routine.name, file, name, text, isSaved: wanted.save === true, failures };
}

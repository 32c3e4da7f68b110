import { type Replay, summaryOf, VERDICT_WORDS } from '@/lib/replay/replay';
import { nameOfFile } from '@/lib/routine/file-name';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { routineSource } from '../run-request';
import { harmless, paint, printJson, table } from '../terminal';

type ReplayOptions = CommonOptions & { last?: number };

const COLORS = { breaks: 'red', path: 'yellow', outputs: 'yellow', unknown: 'dim', same: 'green' } as const;

export async function replay(routine: string, options: ReplayOptions): Promise<number> {
  const wanted = await routineSource(routine, options);
  const draft = 'source' in wanted ? { name: nameOfFile(wanted.file), source: wanted.source } : { name: routine };
  const result = await withClient(options, (client) => client.replay.run.mutate({ ...draft, last: options.last }));
  if (options.json) printJson(result);
  else console.log(replayText(result));
  if ('source' in draft && result.runs.length === 0)
    console.error(
      harmless(
        `warning: Nothing was compared. A file is replayed against the routine of its name, here "${draft.name}".`,
      ),
    );
  return result.counts.breaks > 0 ? EXIT.failed : EXIT.succeeded;
}

/** The runs that are the same are only counted. */
export function replayText(result: Replay): string {
  const color = paint(process.stdout);
  const rows = result.runs
    .filter(({ verdict }) => verdict !== 'same')
    .map(({ id, verdict, step, reason }) => [
      id,
      color(COLORS[verdict], VERDICT_WORDS[verdict]),
      harmless(step ?? ''),
      harmless(reason?.split('\n')[0] ?? ''),
    ]);
  return [...(rows.length > 0 ? [table([['RUN', 'VERDICT', 'STEP', 'WHY'], ...rows])] : []), summaryOf(result)].join(
    '\n',
  );
}

export async function runToTest(
  run: string,
  options: CommonOptions & { name?: string; print?: boolean },
): Promise<number> {
  const { name, print = false } = options;
  const test = await withClient(options, (client) => client.replay.toTest.mutate({ run, name, save: !print }));
  if (options.json) printJson(test);
  else if (print) process.stdout.write(test.text);
  else
    console.log(harmless(`Added the test "${test.name}" to ${test.file}. To run it: routinely test ${test.routine}`));
  if (test.failures.length > 0)
    console.error(harmless(['warning: It fails on the routine as it is now.', ...test.failures].join('\n')));
  return EXIT.succeeded;
}

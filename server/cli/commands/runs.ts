import { formatDuration } from '@/lib/duration';
import { pagesOf } from '@/lib/pages';
import type { ConfigReport } from '@/lib/routine/config';
import type { RunOrigin, RunSummary, StepReport } from '@/lib/run/report';
import { standingOf } from '@/lib/run/standing';
import { localTimeZone } from '@/lib/time-zone';
import { formatNumber } from '@/lib/words';
import { type Client, type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { durationText, printOutcome, statusText } from '../report';
import { harmless, printJson, table } from '../terminal';

const MAX_ELEMENT_ROWS = 10;
const MAX_HEAL_ROWS = 50;

type RunFilter = Parameters<Client['runs']['list']['query']>[0];

export async function listRuns(
  options: CommonOptions &
    Omit<RunFilter, 'error_type'> & { errorType?: string; routineVersion?: number; limit: number },
): Promise<number> {
  const { project, json, limit, errorType, routineVersion, ...given } = options;
  const filter = {
    ...given,
    error_type: errorType,
    version: routineVersion,
    time_zone: given.from || given.to ? localTimeZone() : undefined,
  };
  const items: RunSummary[] = [];
  await withClient(options, async (client) => {
    for await (const page of pagesOf((place) => client.runs.list.query({ ...filter, ...place }), limit))
      items.push(...page);
  });
  const rows = items.map((run) => [
    run.id,
    harmless(run.routine),
    statusText(run.status),
    `${formatDuration(Math.max(1000, Date.now() - Date.parse(run.created_at)))} ago`,
    durationText(run),
    run.heal_count > 0 ? String(run.heal_count) : '',
    originText(run),
  ]);
  if (json) printJson(items);
  else if (rows.length > 0)
    console.log(table([['RUN', 'ROUTINE', 'STATUS', 'STARTED', 'TOOK', 'HEALS', 'BY'], ...rows]));
  else if (Object.values(filter).some(Boolean)) console.log('No run matches.');
  else console.log('No runs yet. Start one with "routinely run NAME".');
  return EXIT.succeeded;
}

export function originText(run: RunOrigin): string {
  return harmless([run.actor, ...standingOf(run)].join(', '));
}

function costCells({ tokens, cost_usd }: StepReport): string[] {
  if (tokens === 0) return ['', ''];
  return [formatNumber(tokens), cost_usd === null ? 'unknown' : `$${cost_usd.toFixed(4)}`];
}

/** A step, and beneath it the first few of its elements that need a look. `--json` has them all. */
function withTroubledElements([id, step]: [string, StepReport]): [string, StepReport][] {
  const troubled = (step.elements ?? []).filter(({ status }) => status === 'failed' || status === 'needs_review');
  const beneath = troubled.slice(0, MAX_ELEMENT_ROWS).map((each): [string, StepReport] => [`  ${each.id}`, each]);
  return [[step.elements ? `${id} ×${step.elements.length}` : id, step], ...beneath];
}

function configRows({ project, agents }: ConfigReport): string[][] {
  return [['project', project] as const, ...Object.entries(agents)].flatMap(([owner, values]) =>
    Object.entries(values).map(([key, { value, source }]) =>
      [key, owner, JSON.stringify(value).slice(0, 60), source].map((cell) => harmless(cell)),
    ),
  );
}

export async function showRun(id: string, options: CommonOptions): Promise<number> {
  const report = await withClient(options, (client) => client.runs.report.query({ id }));
  if (!options.json) {
    const hasCost = Object.values(report.steps).some(({ tokens }) => tokens > 0);
    const steps = Object.entries(report.steps)
      .flatMap(withTroubledElements)
      .map(([name, step]) => [
        name,
        statusText(step.status),
        String(step.attempts),
        durationText(step),
        ...(hasCost ? costCells(step) : []),
        step.error ? harmless(`${step.error.type}: ${step.error.message.split('\n')[0]}`) : '',
      ]);
    const heals = report.heals
      .slice(0, MAX_HEAL_ROWS)
      .map((heal) => [heal.step, String(heal.attempt), heal.error_type, heal.action, heal.status]);
    console.log(
      table([['STEP', 'STATUS', 'ATTEMPTS', 'TOOK', ...(hasCost ? ['TOKENS', 'COST'] : []), 'ERROR'], ...steps]),
    );
    if (heals.length > 0) console.log(`\n${table([['HEAL OF', 'ATTEMPT', 'ERROR', 'ACTION', 'RESULT'], ...heals])}`);
    if (report.heals.length > heals.length)
      console.log(`and ${report.heals.length - heals.length} more, which --json lists`);
    const config = configRows(report.config);
    if (config.length > 0) console.log(`\n${table([['CONFIG', 'OF', 'VALUE', 'FROM'], ...config])}`);
  }
  printOutcome(report, { ...options, isStored: true });
  return EXIT.succeeded;
}

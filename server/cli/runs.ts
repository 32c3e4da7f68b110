import { formatDuration } from '@/lib/duration';
import type { ConfigReport } from '@/lib/routine/config';
import type { StepReport } from '@/lib/run/report';
import type { RunStatus } from '@/lib/run/status';
import { type CommonOptions, withClient } from './connect';
import { EXIT } from './exit';
import { durationText, printOutcome, statusText } from './report';
import { harmless, printJson, table } from './terminal';

const MAX_ELEMENT_ROWS = 10;
const MAX_HEAL_ROWS = 50;

export async function listRuns(
  options: CommonOptions & { status?: RunStatus; routine?: string; parent?: string; children?: boolean; limit: number },
): Promise<number> {
  const { status, routine, parent, children, limit } = options;
  const { items } = await withClient(options, (client) =>
    client.runs.list.query({ status, routine, parent, children, limit }),
  );
  const rows = items.map((run) => [
    run.id,
    harmless(run.routine),
    statusText(run.status),
    `${formatDuration(Math.max(1000, Date.now() - Date.parse(run.created_at)))} ago`,
    durationText(run),
    run.heal_count > 0 ? String(run.heal_count) : '',
  ]);
  if (options.json) printJson(items);
  else if (rows.length > 0) console.log(table([['RUN', 'ROUTINE', 'STATUS', 'STARTED', 'TOOK', 'HEALS'], ...rows]));
  else
    console.log(status || routine || parent ? 'No run matches.' : 'No runs yet. Start one with "routinely run NAME".');
  return EXIT.succeeded;
}

function costCells({ tokens, cost_usd }: StepReport): string[] {
  if (tokens === 0) return ['', ''];
  return [tokens.toLocaleString('en-US'), cost_usd === null ? 'unknown' : `$${cost_usd.toFixed(4)}`];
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

import { formatDuration } from '@/lib/duration';
import { partsOfCall } from '@/lib/review/tool-call';
import { isElementId } from '@/lib/run/elements';
import { HELD_REASON, HELD_TITLE } from '@/lib/run/hold';
import type { Pause } from '@/lib/run/pause';
import { type RunReport, type RunSummary, type StepReport, withElements } from '@/lib/run/report';
import type { RunStatus, StepStatus } from '@/lib/run/status';
import { describeWorkspace } from '@/lib/run/workspace';
import { formatCount, nameSome } from '@/lib/words';
import { exitCodeOf } from './exit';
import { slotWaitLines } from './slot-wait';
import { harmless, paint, printJson, STATUS_LOOKS } from './terminal';
import { workerWaitLine } from './worker-wait';

const MAX_CALL_LINES = 30;
const MAX_NAMED = 20;
const MUST_BE_NAMED = ['process.timeout', 'outcome.unknown', 'human.rejected'];

export function statusText(status: RunStatus | StepStatus): string {
  return paint(process.stdout)(STATUS_LOOKS[status].format, status);
}

export function durationText({ started_at, ended_at }: Pick<RunSummary, 'started_at' | 'ended_at'>): string {
  return started_at && ended_at ? formatDuration(Date.parse(ended_at) - Date.parse(started_at)) : '';
}

/** How a run stands, its outputs, and what to do next. Returns the exit code. */
export function printOutcome(
  report: RunReport,
  {
    json,
    isStored,
    answer,
    barred,
  }: { json?: boolean; isStored: boolean; answer?: string; barred?: Map<string, string[]> },
): number {
  const next = [...workspaceLines(report), ...(isStored ? nextSteps(report, barred) : [])];
  if (json) printJson(report);
  else if (answer === undefined) console.log(['', headline(report), ...outputLines(report), ...next].join('\n'));
  else {
    console.error([headline(report), ...next].join('\n'));
    if (report.status === 'succeeded') console.log(outputText(report.outputs[answer]));
  }
  return exitCodeOf(report.status);
}

function headline(report: RunReport): string {
  const { id, routine, status, heal_count, cost_usd, error } = report;
  const facts = [
    durationText(report),
    heal_count > 0 && formatCount(heal_count, 'heal'),
    cost_usd === null ? 'cost unknown' : cost_usd > 0 && `$${cost_usd.toFixed(4)}`,
    `run ${id}`,
  ];
  const cause = error ? `\n${harmless(error.message + alsoFailed(report, error.message))}` : '';
  return `${harmless(routine)} ${statusText(status)} (${facts.filter(Boolean).join(', ')})${cause}`;
}

/** A run's error names one step, but checks that run side by side can fail together. */
function alsoFailed({ status, steps }: RunReport, cause: string): string {
  if (status !== 'failed') return '';
  const others = Object.entries(steps).flatMap(([name, step]) =>
    step.status === 'failed' && !cause.startsWith(`Step "${name}"`) ? `"${name}"` : [],
  );
  return others.length > 0 && cause.startsWith('Step "') ? `\nAlso failed: ${nameSome(others, MAX_NAMED)}.` : '';
}

function outputText(value: unknown): string {
  return harmless(typeof value === 'string' ? value.trimEnd() : JSON.stringify(value ?? null, null, 2));
}

function outputLines({ outputs }: RunReport): string[] {
  return Object.entries(outputs).map(([name, value]) => {
    const text = outputText(value);
    return text.includes('\n') ? `${name}:\n${text.replace(/^(?=.)/gm, '  ')}` : `${name}: ${text}`;
  });
}

function workspaceLines({ id, workspace }: RunReport): string[] {
  if (!workspace) return [];
  const { text, place } = describeWorkspace(id, workspace);
  const lines = [`Workspace of ${workspace.ref} (${workspace.commit.slice(0, 12)}): ${text}`];
  if (place) lines.push(workspace.state === 'saved' ? `  To keep them: git branch NAME ${place}` : `  ${place}`);
  return lines.map((line) => harmless(line));
}

function nextSteps(report: RunReport, barred?: Map<string, string[]>): string[] {
  const { id, status, reviews } = report;
  const steps = new Map(withElements(report.steps));
  const asked = reviews.flatMap((review) => reviewSteps(steps.get(review.step), review, barred?.get(review.id)));
  if (report.is_held) {
    const ways = [`To let it go on: routinely resume ${id}`, `To give the run up: routinely cancel ${id}`];
    return [`${HELD_TITLE}. ${HELD_REASON}`, ...asked, ...ways];
  }
  if (report.waits_for) return [...slotWaitLines(report.waits_for), `To give the run up: routinely cancel ${id}`];
  const forWorker = report.waits_for_worker;
  if (forWorker) {
    const isForAnyone = forWorker.labels.length === 0 && !forWorker.needs_folder;
    const wayOn = isForAnyone
      ? `To drive it here: routinely resume ${id}`
      : `To give the run up: routinely cancel ${id}`;
    return [workerWaitLine(forWorker, id), wayOn];
  }
  if (status === 'running' || status === 'queued') {
    return [`If the process that drove it is gone, a server goes on with it. Or: routinely resume ${id}`];
  }
  if (status === 'needs_review') return [...asked, `To give the run up: routinely cancel ${id}`];
  if (asked.length > 0) return asked;
  if (status === 'waiting')
    return [`A server goes on with it when its wait is over. Or: routinely resume ${id} --wait`];
  const hasFailed = (step: StepReport): boolean => step.status === 'failed';
  const failed =
    status === 'failed' ? [...steps].filter(([, step]) => hasFailed(step) && !step.elements?.some(hasFailed)) : [];
  // These run again only when they are named.
  const named = failed.flatMap(([name, step]) =>
    !step.can_continue && MUST_BE_NAMED.includes(step.error?.type ?? '') ? name : [],
  );
  if (named[0] && !isElementId(named[0]))
    return [`To run "${named[0]}" again: routinely resume ${id} --from ${named[0]}`];
  if (named[0]) {
    const flags = named.slice(0, MAX_NAMED).map((name) => `--from "${name}"`);
    const which = named.length > MAX_NAMED ? `the first ${MAX_NAMED} of ${named.length} elements` : 'those elements';
    return [`To run ${which} again: routinely resume ${id} ${flags.join(' ')}`];
  }
  const deed = failed.some(([, step]) => step.can_continue)
    ? 'go on where it was broken off'
    : 'run the failed steps again';
  if (failed.length === 0) return [];
  // A routine that judges its inputs is given the same ones again, whatever has been mended since.
  const wasJudged = failed.some(([, step]) => step.child_run && step.error?.type === 'check.failed');
  const afresh = wasJudged
    ? ['If you have changed what earlier steps read, start a new run: a resume keeps their outputs.']
    : [];
  return [...afresh, `To ${deed}: routinely resume ${id}`];
}

function reviewSteps(
  subject: StepReport | undefined,
  review: RunReport['reviews'][number],
  barred?: string[],
): string[] {
  const { id, step, title, pause } = review;
  const command = (verb: string): string => `routinely reviews ${verb} ${id}`;
  const call = pause?.type === 'tool' ? callLines(pause) : [];
  const lines = [
    ...call,
    ...(barred ?? answerLines(review, review.error_type ?? subject?.error?.type, command)),
    `To see more: ${command('show')}`,
  ];
  return [`"${step}" waits for a person: ${harmless(title)}`, ...lines.map((line) => `  ${line}`)];
}

/** The command that approves is printed just below, so the call is shown whole or not at all. */
function callLines({ tool, input, reason }: Extract<Pause, { type: 'tool' }>): string[] {
  const lines = partsOfCall(tool, input).flatMap(({ label, text }) => [
    `${label}:`,
    ...text.split('\n').map((line) => `  ${line}`),
  ]);
  const shown = lines.length > MAX_CALL_LINES ? ['The call is long. Read it with "reviews show" first.'] : lines;
  return [harmless(reason), ...shown];
}

function answerLines(
  { kind, pause }: RunReport['reviews'][number],
  errorType: string | undefined,
  command: (verb: string) => string,
): string[] {
  if (pause?.type === 'budget') {
    return [
      `To raise it: ${command('approve')} [--input ${pause.unit}=${pause.suggested}]`,
      `To stop here: ${command('reject')}`,
    ];
  }
  if (pause?.type === 'cut-off') {
    const goOn = pause.canGoOn ? [`To go on without it: ${command('skip')}`] : [];
    return [`To run it again: ${command('retry')}`, ...goOn];
  }
  if (kind !== 'failure') {
    const deed = kind === 'heal' ? 'apply the patch' : 'approve';
    return [`To ${deed}: ${command('approve')}`, `To reject: ${command('reject')}`];
  }
  return errorType === 'outcome.unknown'
    ? [`If it did not: ${command('retry')}`, `If it did: ${command('supply')} --output JSON`]
    : [`To run it again: ${command('retry')}`];
}

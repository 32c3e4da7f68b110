import { formatDuration } from '@/lib/duration';
import { PAST_TENSE, type Ruling } from '@/lib/review/decision';
import type { Failure } from '@/lib/run/failure';
import type { Attempt, StepState } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import type { Heal, Remedy } from './record';
import { repairResultOf } from './repair';
import { type ChangedLine, changesOf } from './story-changes';

export type Leaf =
  | {
      kind:
        | 'error'
        | 'cause'
        | 'evidence'
        | 'field'
        | 'rule'
        | 'rejected'
        | 'reason'
        | 'review'
        | 'model'
        | 'agent'
        | 'note';
      text: string;
    }
  | ChangedLine;

export interface Phase {
  name: 'HEAL-START' | 'DIAGNOSE' | 'DECIDE' | 'EXECUTE' | 'HEAL-END';
  summary: string;
  leaves: Leaf[];
  /** What a repair changed, as a unified diff. */
  diff?: string;
}

export type HealEnding =
  'healed' | 'not-enough' | 'repairing' | 'retrying' | 'waiting' | 'proposed' | 'observed' | 'not-healed';

export interface Story {
  phases: Phase[];
  ending: HealEnding;
}

/** Below this is `unknown`, or a catch-all that says no more than the error does. */
const TELLING_CONFIDENCE = 0.5;

/** What a story needs of the step around the attempt. */
export type StoryStep = Pick<StepState, 'status' | 'attempts'> & {
  rulings?: Pick<Ruling, 'action' | 'by' | 'afterAttempt'>[];
};

/** The record of one heal, as the pages and the command line tell it. It is judged by the attempt that follows. */
export function storyOf(step: StoryStep, attempt: Attempt, heal: Heal): Story {
  const next = step.attempts.find(({ number }) => number === attempt.number + 1);
  const remedy = 'remedy' in heal ? heal.remedy : undefined;
  const ruling = step.rulings?.findLast(({ afterAttempt }) => afterAttempt === attempt.number);
  const isApplied = heal.outcome === 'retry' || ruling?.action === 'accept';
  const [ending, summary] = isApplied ? resultOf(step, attempt, next) : standstillOf(step, heal, next ?? ruling);
  const review: Leaf[] = ruling ? [{ kind: 'review', text: `${PAST_TENSE[ruling.action]} by ${ruling.by}` }] : [];
  const error: Leaf[] = attempt.failure ? [{ kind: 'error', text: attempt.failure.message }] : [];
  return {
    ending,
    phases: [
      { name: 'HEAL-START', summary: `Attempt ${attempt.number} failed`, leaves: error },
      diagnosisOf(heal, attempt.failure),
      decisionOf(heal),
      executionOf(step, attempt, remedy, isApplied),
      { name: 'HEAL-END', summary, leaves: review },
    ],
  };
}

/** The line for the log. There is none where it would only repeat the error. */
export function headlineOf(heal: Heal, failure: Failure): string | undefined {
  const isTelling = heal.rootCause !== failure.message && heal.confidence >= TELLING_CONFIDENCE;
  const cause = heal.model ? `A model says: ${heal.rootCause}` : isTelling ? heal.rootCause : '';
  const words = (...parts: string[]) => [heal.errorType, ...parts].join(' → ').replace(/\s+/g, ' ').trim();
  switch (heal.outcome) {
    case 'retry':
      return words(nameOf(heal.remedy), heal.remedy.repair ? 'repairing' : 'retrying');
    case 'ask':
      return words(nameOf(heal.remedy), 'waiting for a person');
    case 'observe':
      return words(nameOf(heal.remedy), 'only recorded');
    case 'propose':
      return words(nameOf(heal.remedy), `not applied: ${heal.reason}`);
    case 'escalate':
      return words(`stopped: ${heal.reason} ${cause}`);
    case 'fail': {
      const reasons = new Set(heal.rejected.map(({ action, reason }) => `Rejected ${action}: ${reason}`));
      return cause || reasons.size > 0 ? words(`not retried: ${[cause, ...reasons].join(' ')}`) : undefined;
    }
  }
}

/** The phases as lines of a tree. The first is its root. */
export function drawPhases(phases: Phase[]): string[] {
  return phases.flatMap(({ name, summary, leaves, diff }) => {
    const [branch, stem] =
      name === 'HEAL-START' ? ['', '│  '] : name === 'HEAL-END' ? ['└─ ', '   '] : ['├─ ', '│    '];
    const lines = leaves.flatMap(({ kind, text }) => {
      const label = kind === 'added' ? '+' : kind === 'removed' ? '-' : `${kind}:`;
      return text.split('\n').map((line, index) => `${stem}${index === 0 ? label : ' '.repeat(label.length)} ${line}`);
    });
    const changes = diff ? diff.trimEnd().split('\n') : [];
    return [`${branch}${name} ${summary}`, ...lines, ...changes.map((line) => stem + line)];
  });
}

function nameOf({ action, detail }: Remedy): string {
  return `${action} ${detail}`.trim();
}

function diagnosisOf(heal: Heal, failure: Failure | undefined): Phase {
  const { errorType, confidence, rootCause, evidence, fields = {}, rule, model } = heal;
  const leaves: Leaf[] = [
    ...(model ? [{ kind: 'model' as const, text: `${model.name}, since no rule knows this error` }] : []),
    ...(rootCause === failure?.message ? [] : [{ kind: 'cause' as const, text: rootCause }]),
    ...evidence.map((text): Leaf => ({ kind: 'evidence', text })),
    ...Object.entries(fields).map(
      ([name, value]): Leaf => ({ kind: 'field', text: `${name} = ${JSON.stringify(value)}` }),
    ),
    ...(rule ? [{ kind: 'rule' as const, text: rule }] : []),
  ];
  const summary = confidence > 0 ? `${errorType}, ${Math.round(confidence * 100)}% confidence` : errorType;
  return { name: 'DIAGNOSE', summary: model ? `${model.errorType}, a model's guess` : summary, leaves };
}

function decisionOf(heal: Heal): Phase {
  const reason = 'reason' in heal ? heal.reason : undefined;
  const leaves = heal.rejected.map((each): Leaf => ({ kind: 'rejected', text: `${each.action}: ${each.reason}` }));
  if (reason && !heal.rejected.some((each) => each.reason === reason)) leaves.push({ kind: 'reason', text: reason });
  return { name: 'DECIDE', summary: 'remedy' in heal ? nameOf(heal.remedy) : 'No action', leaves };
}

function executionOf(step: StoryStep, attempt: Attempt, remedy: Remedy | undefined, isApplied: boolean): Phase {
  const phase = (summary: string, leaves: Leaf[] = []): Phase => ({ name: 'EXECUTE', summary, leaves });
  if (!remedy) return phase('Nothing to apply');
  if (remedy.rung !== undefined) return phase(isApplied ? `Moved up to ${remedy.detail}` : 'The model is not changed');
  if (!remedy.repair) {
    return phase(
      isApplied ? 'Patched the inputs' : 'The patch is not applied',
      changesOf(attempt.inputs, remedy.patch),
    );
  }
  const { agent } = remedy.repair;
  if (!isApplied) return phase(`${agent} is not called`);
  const result = repairResultOf(attempt);
  const isOver = hasEnded(step.status) || step.attempts.length > attempt.number;
  if (!result) return phase(isOver ? `${agent} was stopped` : `${agent} is at work`);
  const said = { agent: result.summary, reason: result.error, note: result.note };
  const leaves = (['agent', 'reason', 'note'] as const).flatMap((kind) =>
    said[kind] ? { kind, text: said[kind] } : [],
  );
  const deed =
    result.error !== undefined ? 'did not finish' : result.isChanged ? 'changed the files' : 'changed no file';
  return { ...phase(`${agent} ${deed}`, leaves), diff: result.diff };
}

function resultOf(step: StoryStep, attempt: Attempt, next: Attempt | undefined): [HealEnding, string] {
  const number = attempt.number + 1;
  const isRepair = attempt.heal && 'remedy' in attempt.heal && attempt.heal.remedy.repair;
  if (isRepair && !next && !hasEnded(step.status)) return ['repairing', `Attempt ${number} follows the repair`];
  if (next?.endedAt === undefined) {
    return hasEnded(step.status)
      ? ['not-healed', `The step ended before attempt ${number}`]
      : ['retrying', `Attempt ${number} is ${next ? 'running' : 'about to start'}`];
  }
  if (next.failure) return ['not-enough', `Attempt ${number} failed too`];
  const took = formatDuration(next.endedAt - (attempt.endedAt ?? next.startedAt));
  return ['healed', `Attempt ${number} succeeded, ${took} after the failure`];
}

function standstillOf(step: StoryStep, heal: Heal, sequel: object | undefined): [HealEnding, string] {
  switch (heal.outcome) {
    case 'ask':
      return sequel || hasEnded(step.status)
        ? ['not-healed', 'The patch was not accepted']
        : ['waiting', 'The run waits for a person to accept the patch'];
    case 'observe':
      return ['observed', 'The heal mode is "observe", so the step failed'];
    case 'propose':
      return ['proposed', 'The step failed, and the patch was left to a person'];
    case 'escalate':
      return ['not-healed', 'The step failed, and was left to a person'];
    default:
      return ['not-healed', 'The step failed, with no retry'];
  }
}

import { formatDuration } from '@/lib/duration';
import { REPAIRED_KEY } from '@/lib/heal/repair';
import { drawPhases, storyOf } from '@/lib/heal/story';
import type { Json } from '@/lib/json';
import { PAST_TENSE } from '@/lib/review/decision';
import { describeAnswer } from '@/lib/review/pauses';
import { fileStepId } from '@/lib/run/elements';
import type { RunEvent } from '@/lib/run/events';
import type { LogLine } from '@/lib/run/log';
import { type RunState, type StepState, stepOf } from '@/lib/run/state';
import { clip, formatCount } from '@/lib/words';
import type { LogLevel } from './log-level';
import { headwayOf, isDetail, milestoneOf } from './narrate-elements';
import { harmless, type Paint, STATUS_LOOKS } from './terminal';

export interface Sentence {
  level: LogLevel;
  text: string;
}

export interface Voice {
  color: Paint;
  /** A terminal gets icons, and the steps' own colours. */
  isTerminal: boolean;
}

const MAX_VALUE_LENGTH = 2_000;

export function narrateLine({ step, stream, text }: Omit<LogLine, 'number'>, { color, isTerminal }: Voice): Sentence {
  if (stream === 'system' && text.startsWith('[self-heal] '))
    return { level: 'warn', text: color('yellow', harmless(text)) };
  const shown = harmless(text, isTerminal);
  return { level: 'info', text: `${color('dim', `[${step}]`)} ${stream === 'system' ? color('dim', shown) : shown}` };
}

/** `state` already holds the event. */
export function narrateEvent(event: RunEvent, state: RunState, voice: Voice): Sentence[] {
  const sentences = sentencesOn(event, state, voice);
  if (!('step' in event)) return sentences;
  const told = isDetail(event, state) ? sentences.map(({ text }): Sentence => ({ level: 'debug', text })) : sentences;
  const milestone = !voice.isTerminal && milestoneOf(event, state);
  return milestone ? [...told, { level: 'info', text: `[${fileStepId(event.step)}] ${milestone}` }] : told;
}

function sentencesOn(event: RunEvent, state: RunState, voice: Voice): Sentence[] {
  const { color, isTerminal } = voice;
  if (event.type === 'run.stopping') {
    if (event.replacedBy)
      return [{ level: 'warn', text: `Cancelling, because run ${event.replacedBy} replaces this one.` }];
    return [{ level: 'warn', text: event.reason === 'timeout' ? 'The run timed out.' : 'Cancelling.' }];
  }
  if (event.type === 'workspace.opened') {
    return [
      { level: 'info', text: harmless(`Checked out ${event.ref} (${event.commit.slice(0, 12)}) in ${event.folder}`) },
    ];
  }
  if (!('step' in event)) return [];
  const step = stepOf(state, event.step);
  const say = (level: LogLevel, text: string): Sentence => ({
    level,
    text: `${color('dim', `[${event.step}]`)} ${harmless(text).replaceAll('\n', '\n    ')}`,
  });
  const healTree = () => healLines(step, event).map((text) => say('debug', text));

  switch (event.type) {
    case 'call.started': {
      const again =
        step.attempts.length > 1
          ? ` (attempt ${step.attempts.length}${event.continues ? ', from where it was broken off' : ''})`
          : '';
      // A terminal shows what is running below the log.
      return [say(isTerminal ? 'debug' : 'info', `started${again}`), say('debug', `inputs: ${brief(event.inputs)}`)];
    }
    case 'step.expanded':
      return [say('info', `started for ${formatCount(event.count, 'element')}`)];
    case 'step.repeated':
      return [say(isTerminal ? 'debug' : 'info', headwayOf(step) ?? '')];
    case 'call.ended':
      return [
        ...(event.output === undefined ? [] : [say('debug', `output: ${brief(event.output)}`)]),
        ...(event.failure ? [say('debug', `error: ${event.failure.message}`)] : []),
        ...healTree(),
      ];
    case 'heal.decided':
      return healTree();
    case 'effect.recorded':
      return event.key === REPAIRED_KEY ? healTree() : [];
    case 'review.opened':
      if (!event.review.error)
        return [say('warn', `waits for approval: ${event.review.title} (review ${event.review.id})`)];
      return event.parks ? [say('error', `needs review: ${event.review.error.message}`)] : [];
    case 'step.decided':
      return [say('info', `${PAST_TENSE[event.ruling.action]} by ${event.ruling.by}`)];
    case 'pause.answered':
      return [say('info', describeAnswer(event.answer))];
    case 'step.ended': {
      const { icon, format } = STATUS_LOOKS[event.status];
      const took = step.startedAt === undefined ? '' : ` in ${formatDuration(event.at - step.startedAt)}`;
      const why = event.error ? `${event.error.type}: ${event.error.message}` : event.reason;
      const status = color(format, isTerminal ? `${icon} ${event.status}` : event.status);
      const text = `${say('info', '').text}${status}${took}${why ? `: ${harmless(why).replaceAll('\n', '\n    ')}` : ''}`;
      return [...healTree(), { level: event.status === 'failed' ? 'error' : 'info', text }];
    }
    default:
      return [];
  }
}

/** A heal's tree is told as it grows: its end comes with the event that settles it. */
function healLines(step: StepState, event: RunEvent): string[] {
  const attempt = step.attempts.at(event.type === 'call.ended' ? -2 : -1);
  if (!attempt?.heal) return [];
  const { outcome } = attempt.heal;
  const { phases, ending } = storyOf(step, attempt, attempt.heal);
  const endsLater = outcome === 'retry' || outcome === 'ask';
  // The error has just been told, with the call's end.
  const told = phases.map((phase) => (phase.name === 'HEAL-START' ? { ...phase, leaves: [] } : phase));
  if (event.type === 'effect.recorded') return drawPhases(phases.filter(({ name }) => name === 'EXECUTE'));
  if (event.type === 'heal.decided')
    return drawPhases(told.slice(0, ending === 'repairing' ? -2 : endsLater ? -1 : undefined));
  return endsLater || ending === 'healed' || ending === 'not-enough' ? drawPhases(phases.slice(-1)) : [];
}

function brief(value: Json): string {
  return clip(JSON.stringify(value), MAX_VALUE_LENGTH);
}

import { createLogUpdate } from 'log-update';
import { formatDuration } from '@/lib/duration';
import { fileSteps, isWithin } from '@/lib/run/elements';
import type { RunEvent } from '@/lib/run/events';
import type { LogLine } from '@/lib/run/log';
import { applyEvent } from '@/lib/run/reducer';
import { type RunState, type StepState, stepOf } from '@/lib/run/state';
import { hasEnded } from '@/lib/run/status';
import { LOG_LEVELS, type LogLevel } from './log-level';
import { headwayOf, isInLongList } from './narrate-elements';
import { narrateEvent, narrateLine, type Sentence, type Voice } from './narration';
import { hasColor, paint, STATUS_LOOKS } from './terminal';

export interface ProgressOptions {
  json?: boolean;
  debug?: boolean;
  logLevel?: LogLevel;
  /** The name of the one output that stdout is kept for. */
  answer?: string;
  /** Show only this step. */
  step?: string;
  /** Show the lines of a long fan-out too. */
  isWholeLog?: boolean;
}

type Line = Omit<LogLine, 'number'>;

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const MAX_LIVE_STEPS = 8;

/** Tells a run's story as it happens: plain lines in a pipe, and in a terminal the steps under way below them. */
export class Progress {
  readonly #stream: NodeJS.WriteStream;
  readonly #voice: Voice;
  readonly #minimum: number;
  readonly #live: ReturnType<typeof createLogUpdate> | undefined;
  readonly #timer: NodeJS.Timeout | undefined;

  constructor(
    readonly state: RunState,
    private readonly options: ProgressOptions,
  ) {
    this.#stream = options.json || options.answer ? process.stderr : process.stdout;
    this.#voice = { color: paint(this.#stream), isTerminal: hasColor(this.#stream) };
    this.#minimum = LOG_LEVELS.indexOf(options.debug ? 'debug' : (options.logLevel ?? 'info'));
    if (this.#stream.isTTY && process.env.TERM !== 'dumb') {
      this.#live = createLogUpdate(this.#stream, { showCursor: true });
      this.#timer = setInterval(() => this.#draw(), FRAME_MS).unref();
    }
  }

  /** Events and lines are stored apart, so they are merged by time. A step's lines come before its end. */
  show(events: RunEvent[], lines: Line[]): void {
    const sentences: Sentence[] = [];
    const pending = lines.filter(({ step }) => this.#isShown(step)).sort((a, b) => a.at - b.at);
    let next = 0;
    for (const event of events) {
      for (let line = pending[next]; line && comesBefore(line, event, this.state); line = pending[++next]) {
        sentences.push(this.#narrate(line));
      }
      applyEvent(this.state, event);
      if (!('step' in event) || this.#isShown(event.step))
        sentences.push(...narrateEvent(event, this.state, this.#voice));
    }
    for (const line of pending.slice(next)) sentences.push(this.#narrate(line));
    this.tell(sentences);
  }

  tell(sentences: Sentence[]): void {
    const texts = sentences.filter(({ level }) => LOG_LEVELS.indexOf(level) >= this.#minimum).map(({ text }) => text);
    if (texts.length === 0) return;
    this.#live?.clear();
    this.#stream.write(`${texts.join('\n')}\n`);
    this.#draw();
  }

  close(): void {
    clearInterval(this.#timer);
    this.#live?.clear();
  }

  #narrate(line: Line): Sentence {
    const sentence = narrateLine(line, this.#voice);
    return !this.options.isWholeLog && isInLongList(this.state, line.step) ? { ...sentence, level: 'debug' } : sentence;
  }

  #isShown(step: string): boolean {
    return this.options.step === undefined || isWithin(step, this.options.step);
  }

  #draw(): void {
    if (!this.#live) return;
    const steps = fileSteps(this.state);
    const active = steps.filter(({ status }) => status === 'running' || status === 'waiting');
    const ended = steps.filter(({ status }) => hasEnded(status)).length;
    const rows = active.slice(0, MAX_LIVE_STEPS).map((step) => this.#rowOf(step));
    this.#live([...rows, this.#voice.color('dim', `${ended} of ${steps.length} steps done`)].join('\n'));
  }

  #rowOf(step: StepState): string {
    const { definition, status, startedAt, waitingUntil, review } = step;
    const { color } = this.#voice;
    const now = Date.now();
    const { icon, format } = STATUS_LOOKS[status];
    if (review)
      return `${color(format, icon)} ${definition.id} ${color('dim', `routinely reviews approve ${review.id}`)}`;
    const [mark, time] =
      waitingUntil === undefined
        ? [SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length), formatDuration(now - (startedAt ?? now))]
        : [icon, `${step.awaited ? 'waits up to' : 'starts in'} ${formatDuration(waitingUntil - now)}`];
    return `${color(format, mark)} ${definition.id} ${color('dim', [time, headwayOf(step)].filter(Boolean).join(', '))}`;
  }
}

/** Within one millisecond, a step's line is placed by the attempt that it belongs to. `state` lacks the event yet. */
function comesBefore(line: Line, event: RunEvent, state: RunState): boolean {
  if (line.at !== event.at || !('step' in event) || event.step !== line.step) return line.at < event.at;
  if (line.attempt > stepOf(state, line.step).attempts.length) return false;
  const followsFailure = event.type === 'call.ended' || event.type === 'heal.decided';
  return !(followsFailure && line.stream === 'system' && line.text.startsWith('[self-heal] '));
}

import { factsAfter, type HealFact } from '@/lib/heal/facts';
import type { Happening, RunEvent } from '@/lib/run/events';
import type { LogStream } from '@/lib/run/log';
import { applyEvent } from '@/lib/run/reducer';
import { mapPayloads } from '@/lib/run/references';
import { costOf } from '@/lib/run/report';
import type { RunState } from '@/lib/run/state';
import type { Vault } from '@/server/platform/secrets/vault';
import type { Clock } from '../clock';
import type { Entry, Journal, Letter, Message, NewLine, Progress } from './journal';

/** How long what nobody waits for may stay unwritten. */
const LINGER_MS = 15;
/** Log lines go on a beat that all runs share, so that many that print make one commit and one notice. */
const LOG_BEAT_MS = 25;
/** Past this much unwritten log, whoever logs is asked to wait. */
const BACKLOG_CHARACTERS = 512 * 1024;

interface RecorderParts {
  state: RunState;
  journal: Journal;
  vault: Vault | undefined;
  clock: Clock;
  /** What its parent is to hear of a state that is being written, if anything. */
  newsOf?(state: RunState, isSettling: boolean): Letter | undefined;
  /** A write failed for good, and so will every later one. */
  onFailure(error: unknown): void;
}

/** Applies events to the state at once, and gathers them into the journal's entries. Secrets are concealed here. */
export class Recorder {
  #events: RunEvent[] = [];
  #lines: NewLine[] = [];
  #heals: HealFact[] = [];
  #mail: Letter[] = [];
  #backlog = 0;
  #vaultRevision: number;
  #latestWrite: Promise<unknown> = Promise.resolve();
  #nextWrite: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(private readonly parts: RecorderParts) {
    this.#vaultRevision = parts.vault?.revision ?? 0;
  }

  record(happening: Happening): void {
    const event = this.#stamp(happening);
    applyEvent(this.parts.state, event);
    this.#events.push(this.#conceal(event));
    for (const fact of factsAfter(this.parts.state, event)) this.#heals.push(fact);
    this.#commitSoon();
  }

  /** Sent with the events that are recorded around it. */
  post(to: string, message: Message): void {
    this.#mail.push({ to, message });
    this.#commitSoon();
  }

  /** `texts` are whole lines, already masked. */
  log(step: string, attempt: number, stream: LogStream, texts: string[]): Promise<void> | undefined {
    const at = this.parts.clock.now();
    for (const text of texts) {
      this.#lines.push({ at, step, attempt, stream, text });
      this.#backlog += text.length + 32;
    }
    if (this.#backlog > BACKLOG_CHARACTERS) return this.commit().catch(() => {});
    this.#commitSoon(LOG_BEAT_MS - (Date.now() % LOG_BEAT_MS));
    return undefined;
  }

  /** Resolves once everything recorded so far is committed. */
  commit(): Promise<void> {
    if (!this.#nextWrite) {
      this.#nextWrite = this.#inTurn(async () => {
        this.#nextWrite = undefined;
        const { state, journal, newsOf } = this.parts;
        if (this.#events.length + this.#lines.length + this.#mail.length === 0) return;
        const entry = this.#take(state);
        await journal.write({ ...entry, mail: entry.mail.concat(newsOf?.(state, false) ?? []) });
        journal.committed?.(state, entry.events);
      });
    }
    return this.#nextWrite;
  }

  /** Commits the rest together with the run's park or end. False when there is a message to read first. */
  settle(happening: Extract<Happening, { type: 'run.parked' | 'run.ended' }>): Promise<boolean> {
    return this.#inTurn(async () => {
      const { state, journal } = this.parts;
      const event = this.#stamp(happening);
      // These events change only the state's top level, so a shallow copy leaves it as it was.
      const settled = { ...state };
      applyEvent(settled, event);
      const vaultRevision = this.#vaultRevision;
      const entry = this.#take(settled);
      const events = [...entry.events, this.#conceal(event)];
      const written = await journal.write({
        ...entry,
        events,
        mail: entry.mail.concat(this.parts.newsOf?.(settled, true) ?? []),
        settle: { inboxRead: state.inboxRead, wakeAt: 'wakeAt' in happening ? happening.wakeAt : undefined },
      });
      if (written) {
        journal.committed?.(settled, events);
        return true;
      }
      [this.#events, this.#lines, this.#heals] = [entry.events, entry.lines, entry.heals];
      this.#mail = entry.mail;
      this.#vaultRevision = vaultRevision;
      return false;
    });
  }

  /** As if a write had failed for good. */
  giveUp(error: unknown): void {
    this.parts.onFailure(error);
  }

  /** Nothing more is written, as if the process had died. */
  close(): void {
    this.#closed = true;
    this.parts.journal.close?.();
    clearTimeout(this.#timer);
  }

  #inTurn<Result>(write: () => Promise<Result>): Promise<Result> {
    const result = this.#latestWrite.then(() => {
      if (this.#closed) throw new Error('The run was put down.');
      return write();
    });
    this.#latestWrite = result;
    result.catch(this.parts.onFailure);
    return result;
  }

  #commitSoon(inMs = LINGER_MS): void {
    if (!this.#closed) this.#timer ??= setTimeout(() => this.commit(), inMs);
  }

  #take(state: RunState): Entry {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const entry: Entry = {
      events: this.#events,
      lines: this.#lines,
      heals: this.#heals,
      mail: this.#mail.splice(0),
      progress: progressOf(state),
    };
    [this.#events, this.#lines, this.#heals, this.#backlog] = [[], [], [], 0];
    const { vault } = this.parts;
    if (vault && vault.revision > this.#vaultRevision) {
      this.#vaultRevision = vault.revision;
      entry.vault = structuredClone(vault.contents);
    }
    return entry;
  }

  #stamp(happening: Happening): RunEvent {
    return { ...happening, at: this.parts.clock.now() };
  }

  #conceal(event: RunEvent): RunEvent {
    const { vault } = this.parts;
    return vault ? mapPayloads(event, (value) => vault.conceal(value)) : event;
  }
}

function progressOf(state: RunState): Progress {
  const { status, startedAt, endedAt, healCount, error } = state;
  return { status, startedAt, endedAt, costUsd: costOf(state), healCount, error };
}

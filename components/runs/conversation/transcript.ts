import { DECLINE_TOOL, OPENING_KEY, SUBMIT_TOOL } from '@/lib/conversation/record';
import { type CallView, type Conversation, conversationsOf, type TurnView } from '@/lib/conversation/view';
import type { Json } from '@/lib/json';
import type { PauseAnswer } from '@/lib/run/pause';
import { blobReferenceIn } from '@/lib/run/references';
import type { Attempt, StepState } from '@/lib/run/state';

export type CallStatus = 'done' | 'failed' | 'refused' | 'running' | 'asking' | 'unanswered' | 'stored' | 'final';

export interface Call extends CallView {
  /** Unique within the step. */
  id: string;
  status: CallStatus;
  /** What a person decided on it. */
  answer?: PauseAnswer;
}

export interface Turn extends TurnView {
  /** Unique within the step. */
  id: string;
  calls: Call[];
  /** The hashes of its values that are stored apart, and not fetched yet. */
  missing: string[];
}

/** One conversation, as far as one attempt took it. */
export interface Part extends Pick<Conversation, 'prefix' | 'opening'> {
  id: string;
  attempt: Attempt;
  /** The hash of an opening that is not fetched yet. */
  missing: string[];
  turns: Turn[];
}

export function turnId(attempt: number, key: string): string {
  return `${attempt}/${key}`;
}

export function hasConversation({ attempts }: StepState): boolean {
  return attempts.some(({ effects }) => effects.some(({ key, usage }) => usage || key.endsWith(OPENING_KEY)));
}

/** All of a step's conversations. `fetched` holds large values by their hashes. */
export function transcriptOf(step: StepState, fetched: ReadonlyMap<string, Json>): Part[] {
  return step.attempts.flatMap((attempt, index) => {
    const hashes = new Map<string, string>();
    const effects = attempt.effects.map((effect) => {
      const hash = blobReferenceIn(effect.value)?.hash;
      const value = hash && fetched.get(hash);
      if (hash && value === undefined) hashes.set(effect.key, hash);
      return value === undefined ? effect : { ...effect, value };
    });
    const inherited = inheritedKeys(attempt, step.attempts[index - 1]);
    const isLast = attempt === step.attempts.at(-1);

    function callOf(call: CallView, isOpen: boolean): Call {
      const answer = attempt.answers?.findLast(({ key }) => isKeyOf(call, key) && !key?.includes('/', call.key.length));
      return {
        ...call,
        id: turnId(attempt.number, call.key),
        answer,
        status: hashes.has(call.key) ? 'stored' : statusOf(call, isOpen ? step : undefined),
      };
    }

    return conversationsOf(effects).flatMap(({ prefix, opening, turns }): Part[] => {
      const hasNews = ({ key, calls }: TurnView): boolean =>
        !inherited.has(key) ||
        calls.some((call) => !inherited.has(call.key) && !isFinal(call) && (isLast || call.result));
      const own = turns.filter(hasNews).map((turn) => ({
        ...turn,
        id: turnId(attempt.number, turn.key),
        calls: turn.calls.map((call) => callOf(call, isLast && turn === turns.at(-1))),
        missing: [turn, ...turn.calls].flatMap(({ key }) => hashes.get(key) ?? []),
      }));
      const id = turnId(attempt.number, prefix);
      if (inherited.has(prefix + OPENING_KEY))
        return own.length > 0 ? [{ id, attempt, prefix, missing: [], turns: own }] : [];
      return [{ id, attempt, prefix, opening, missing: [hashes.get(prefix + OPENING_KEY) ?? []].flat(), turns: own }];
    });
  });
}

/** Parts the subagents' conversations, by the id of the call that began each, from the others. */
export function nest(parts: Part[]): { outer: Part[]; inner: Map<string, Part> } {
  const calls = new Set(parts.flatMap(({ turns }) => turns.flatMap((turn) => turn.calls.map(({ id }) => id))));
  const inner = new Map(
    parts.flatMap((part) => (calls.has(part.id.slice(0, -1)) ? [[part.id.slice(0, -1), part]] : [])),
  );
  return { outer: parts.filter(({ id }) => !inner.has(id.slice(0, -1))), inner };
}

/** What an attempt took over is shown with the one before it, which paid for it. */
function inheritedKeys(attempt: Attempt, before: Attempt | undefined): Set<string> {
  const earlier = new Map(attempt.continues ? before?.effects.map(({ key, value }) => [key, value]) : []);
  return new Set(attempt.effects.flatMap(({ key, value, usage }) => (!usage && earlier.get(key) === value ? key : [])));
}

/** `step` is given while the call may still get a result. */
function statusOf(call: CallView, step: StepState | undefined): CallStatus {
  const { result } = call;
  if (result) return result.refusedBy ? 'refused' : result.isError ? 'failed' : 'done';
  if (isFinal(call)) return 'final';
  const pause = step?.review?.pause;
  if (pause && pause.type !== 'budget' && isKeyOf(call, pause.key)) return 'asking';
  return step?.status === 'running' ? 'running' : 'unanswered';
}

function isFinal({ tool }: CallView): boolean {
  return tool === SUBMIT_TOOL || tool === DECLINE_TOOL;
}

/** A question's key starts with that of its call. */
function isKeyOf(call: CallView, key: string | undefined): boolean {
  return key?.startsWith(call.key) === true && !/\d/.test(key.charAt(call.key.length));
}

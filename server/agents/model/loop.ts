import { type Opening, type Reply, SUBMIT_TOOL } from '@/lib/conversation/record';
import { textOfReply } from '@/lib/conversation/view';
import { textOf } from '@/lib/json';
import { DEFAULT_MAX_TURNS } from '@/lib/providers/models';
import type { ModelAgent } from '@/lib/routine/model';
import type { Failure } from '@/lib/run/failure';
import { withoutTags } from '@/lib/team/waking';
import type { CallContext, CallResult } from '@/server/engine/agent';
import { FAILURE_TEXT_LENGTH, tailOf } from '../excerpt';
import type { Calls } from './calls';
import { isBoundElsewhere, mayBeDueToFiles } from './failure';
import type { Gate } from './guard/gate';
import { type Answer, History } from './history';
import { callsOf, isSubmission, judgeStop, readAnswer } from './reply';
import { Room } from './room';
import { pinModel, type Turns } from './turns';

const MAX_REPAIRS = 2;

/** The conversation's result, or nothing while it goes on. */
type Outcome = CallResult | undefined;

/** The team around a conversation. Asked again about a turn, it gives the same answer. */
export interface Company {
  /** Otherwise the conversation only rests between tasks. */
  givesResult: boolean;
  /** The mail that has come by the end of this turn's calls. */
  news(turn: number): Promise<string>;
  /** Waits until there is more to tell the model. Empty when its result may be taken. */
  rest(turn: number, said: string): Promise<string | Failure>;
}

/** Decides from stored records alone, so that a replay arrives at the same request, byte for byte. */
export class Loop {
  readonly #history: History;
  readonly #room: Room;
  readonly #maxTurns: number;
  #replies = 0;
  #rung: number;
  /** Replies in a row that had to be asked for again. */
  #repairs = 0;
  #wasSentBack = false;
  /** The text of the paused replies that the next one continues. */
  #textSoFar = '';

  constructor(
    private readonly agent: ModelAgent,
    opening: Opening,
    private readonly turns: Turns,
    private readonly calls: Calls,
    private readonly gate: Gate,
    private readonly context: CallContext,
    private readonly company?: Company,
  ) {
    this.#rung = context.rung ?? 0;
    this.#history = new History(opening, turns.choice, context);
    this.#room = new Room(this.#history, turns);
    this.#maxTurns = agent.maxTurns ?? DEFAULT_MAX_TURNS[this.#history.hasTools ? 'withTools' : 'without'];
  }

  async run(): Promise<CallResult> {
    while (this.#replies < this.#maxTurns) {
      const outcome = await this.#turn();
      if (outcome) return outcome;
    }
    const message = `The model did not finish within the limit of ${this.#maxTurns} turns. Raise max_turns on the agent.`;
    return { failure: { type: 'resource.exhausted', message } };
  }

  async #turn(): Promise<Outcome> {
    const failure = await this.#room.make();
    if (failure) return { failure };
    const turn = await this.turns.take(this.#history.request(), this.#room.tokens);
    if ('failure' in turn) return this.#recover(turn.failure);

    const { reply } = turn;
    const verdict = judgeStop(reply);
    if (verdict.kind === 'overflow' && this.#room.overflowed()) return undefined;
    this.#replies++;
    if (verdict.kind === 'failed' || verdict.kind === 'overflow') return this.#fail(verdict.failure, reply);
    // A broken reply stays out of the history: it may end in half a tool call or in unsigned thinking.
    if (verdict.kind === 'discard')
      return this.#repair(verdict.failure, reply, () => this.#history.tell(verdict.request));

    this.#history.addReply(reply);
    this.#room.measured(reply.tokens);
    const text = this.#textSoFar + textOfReply(reply);
    this.#textSoFar = verdict.kind === 'paused' ? text : '';
    return verdict.kind === 'paused' ? undefined : this.#answer(reply, text);
  }

  #recover(failure: Failure): Outcome {
    // Files are sent again with every turn, and their bytes say nothing of the window.
    if (this.#history.hasFiles && mayBeDueToFiles(failure)) {
      this.turns.note(`${failure.message} Going on in a new conversation, without the files that tools gave.`);
      this.#history.tell(`The images and PDF files from your calls had to be dropped. ${failure.message}`);
      this.#room.startOver();
      return undefined;
    }
    if (failure.type === 'api.context_length') return this.#room.overflowed(failure.message) ? undefined : { failure };
    if (!isBoundElsewhere(failure) || this.#history.isFresh) return { failure };
    this.turns.note('The provider no longer takes the earlier thinking. Going on in a new conversation.');
    this.#room.startOver();
    return undefined;
  }

  /** Runs the reply's tools, and reads its result if it offers one. */
  async #answer(reply: Reply, text: string): Promise<Outcome> {
    const { outputSchema } = this.agent;
    const calls = callsOf(reply, this.turns.number);
    const submissions = calls.filter((call) => isSubmission(call, outputSchema));
    const work = calls.filter((call) => !submissions.includes(call));
    const isWorkOnly = work.length > 0 && submissions.length === 0;
    // No turn is left in which to use what the tools would give.
    if (isWorkOnly && this.#replies === this.#maxTurns) return undefined;

    const { answers, stop } = await this.calls.run(work, this.#history.resultLength);
    if (stop !== undefined)
      return { failure: { type: 'outcome.declined', message: `A hook ended the agent: ${stop}` } };
    /** Every call needs its result, in the order of the calls. */
    const goOn = (request: string) => {
      const refusals = submissions.map((call): Answer => ({ call, text: request, isError: true }));
      const all = [...answers, ...refusals].sort((a, b) => calls.indexOf(a.call) - calls.indexOf(b.call));
      this.#history.tell(submissions.length > 0 ? '' : request, all);
      return undefined;
    };
    if (isWorkOnly) {
      this.#repairs = 0;
      const news = await this.company?.news(this.turns.number);
      if (news) this.turns.note(withoutTags(news));
      const warning = this.#replies === this.#maxTurns - 1 && 'Your next reply is your last: give your result now.';
      return goOn([news, warning].filter(Boolean).join('\n\n'));
    }
    if (answers.some(({ isError }) => isError)) {
      return goOn('Error: the result was not taken, because a call beside it failed. Deal with that first.');
    }

    if (this.company) {
      if (!this.company.givesResult && (await this.#isSentBack(text, goOn))) return undefined;
      const waking = await this.company.rest(this.turns.number, text);
      if (typeof waking !== 'string') return { failure: waking };
      if (waking) {
        this.turns.note(withoutTags(waking));
        return goOn(submissions.length > 0 ? `The result was not taken, as there is news.\n\n${waking}` : waking);
      }
    }

    const reading = readAnswer(submissions, outputSchema, text);
    if ('output' in reading) return (await this.#isSentBack(textOf(reading.output), goOn)) ? undefined : reading;
    const advice = outputSchema
      ? `Call ${SUBMIT_TOOL} once, with a result that fits its schema.`
      : 'Reply with the result as text.';
    const message = `The model's result does not fit the contract. ${reading.problem}`;
    return this.#repair({ type: 'contract.output', message }, reply, () => goOn(`Error: ${reading.problem} ${advice}`));
  }

  async #isSentBack(answer: string, goOn: (request: string) => void): Promise<boolean> {
    const key = `stop ${this.turns.number}`;
    const { goOn: reason } = await this.gate.onStop(key, answer, this.#wasSentBack);
    if (reason === undefined) return false;
    this.#wasSentBack = true;
    this.#repairs = 0;
    this.turns.note(`A Stop hook sent the agent back: ${reason}`);
    goOn(`You are not done yet. A check says: ${reason}`);
    return true;
  }

  /** Asks again, unless repairs are spent. Under `model: auto`, a failed contract goes to the next model up. */
  async #repair(failure: Failure, reply: Reply, ask: () => void): Promise<Outcome> {
    const movesUp = failure.type === 'contract.output' && this.turns.choice.canMoveUp;
    const isSpent = !movesUp && ++this.#repairs > MAX_REPAIRS;
    if (isSpent || this.#replies === this.#maxTurns) return this.#fail(failure, reply);
    this.#textSoFar = '';
    ask();
    if (movesUp) {
      const choice = await pinModel(this.agent, this.context, ++this.#rung);
      if ('failure' in choice) return choice;
      this.turns.choice = this.#history.choice = choice;
      // Thinking belongs to the model that did it.
      this.#room.startOver();
    }
    this.turns.note(`${failure.message} ${movesUp ? `Moving up to ${this.turns.choice.model}.` : 'Asking again.'}`);
    return undefined;
  }

  #fail(failure: Failure, reply: Reply): CallResult {
    const raw = [textOfReply(reply), ...reply.toolInputs].filter(Boolean).join('\n');
    return { failure: { ...failure, text: tailOf(raw, FAILURE_TEXT_LENGTH, this.context) } };
  }
}

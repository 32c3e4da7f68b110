import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { turnKey } from '@/lib/conversation/record';
import type { ModelAgent } from '@/lib/routine/model';
import { crewOf, tasksOf } from '@/lib/team/board';
import { LEAD, placeOfMember } from '@/lib/team/entry';
import { freeName } from '@/lib/team/requests';
import { newsFor, wakingOf } from '@/lib/team/waking';
import { type CallContext, type CallResult, Parked } from '@/server/engine/agent';
import { type Circumstances, converse } from '../converse';
import { type FileHolds, WriteLock } from '../guard/write-lock';
import type { Company } from '../loop';
import { speakingAs } from '../speaker';
import { BoardKeeper } from './board-keeper';
import { leadBriefing, memberBriefing } from './briefing';
import { addMemberTool, boardTools } from './tools';

interface Plan {
  goal: string;
  lead: ModelAgent;
  members: ModelAgent[];
  maxSize: number;
}

/** One call of a team. Made again with the same context, it takes up the board and every conversation where they were. */
export class Team {
  readonly #keeper: BoardKeeper;
  readonly #lock = new WriteLock();
  readonly #running = new Map<string, Promise<void>>();
  /** What stopped members, other than a failure of their own. */
  readonly #errors: unknown[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly context: CallContext,
  ) {
    this.#keeper = new BoardKeeper(context);
  }

  async run(): Promise<CallResult> {
    const result = await this.#lead().catch((error) => void this.#errors.push(error));
    // What is under way is finished and stored, so that a pause or a retry loses none of it.
    this.#keeper.close();
    await Promise.all(this.#running.values());
    if (!result) throw this.#errors.find((error) => !(error instanceof Parked)) ?? new Parked();
    if (result.failure) return { failure: result.failure };
    const tasks = tasksOf(this.#keeper.board).map(
      ({ id, subject, description, owner = LEAD, blockedBy, result = '' }) => {
        return { id, subject, description, owner, blocked_by: blockedBy, result };
      },
    );
    return { output: { result: result.output, tasks } };
  }

  async #lead(): Promise<CallResult> {
    const { goal, lead, members, maxSize } = this.plan;
    const keeper = this.#keeper;
    await keeper.write('lead', () => ({ type: 'joined', member: LEAD, agent: lead.name }));
    const roster = [];
    for (const [index, agent] of members.entries()) {
      const { member } = await keeper.write(`member ${index + 1}`, (board) => {
        return { type: 'joined' as const, member: freeName(board, agent.name), agent: agent.name };
      });
      roster.push({ name: member, agent });
    }
    this.#startMembers();
    const kinds = [...new Set(members.map(({ name }) => name))];
    const adding = addMemberTool(keeper, LEAD, kinds, maxSize, () => this.#startMembers());
    const context = this.#contextOf(LEAD, this.context);
    const { extraTools, ...rest } = this.#circumstancesOf(LEAD, context);
    const circumstances = { ...rest, extraTools: [...extraTools, adding], briefing: leadBriefing(roster) };
    return converse(withoutInputs(lead), goal, context, circumstances);
  }

  #startMembers(): void {
    for (const { name, agent } of crewOf(this.#keeper.board)) {
      if (this.#running.has(name)) continue;
      const definition = this.plan.members.find((member) => member.name === agent) as ModelAgent;
      const stop = (error: unknown): void => {
        this.#errors.push(error);
        this.#keeper.close();
      };
      this.#running.set(name, this.#work(name, definition).catch(stop));
    }
  }

  /** A member's conversation begins with its first task or message, and ends only if it fails. */
  async #work(name: string, agent: ModelAgent): Promise<void> {
    const { text } = await this.#keeper.writeWhen(`${name} start`, (board) => wakingOf(board, name));
    const context = this.#contextOf(name, this.context.within(placeOfMember(name)));
    const task = `The team's goal:\n${this.plan.goal}\n\n${text}`;
    const circumstances = { ...this.#circumstancesOf(name, context), briefing: memberBriefing(name) };
    const { failure } = await converse(
      { ...withoutInputs(agent), outputSchema: undefined },
      task,
      context,
      circumstances,
    );
    const reason = context.conceal(failure?.message ?? 'Its conversation ended.');
    await this.#keeper.write(`${name} end`, () => ({ type: 'failed', member: name, reason }));
    await context.log('system', `Failed and left the team: ${reason}\n`);
  }

  #contextOf(name: string, context: CallContext): CallContext {
    const guarded = (inner: CallContext): CallContext => ({
      ...inner,
      once: async (key, effect, options) => {
        if (inner.recorded(key) === undefined) this.#keeper.assertOpen();
        return inner.once(key, effect, options);
      },
      within: (prefix) => guarded(inner.within(prefix)),
    });
    return guarded(speakingAs(name, context));
  }

  #circumstancesOf(name: string, context: CallContext) {
    return {
      extraTools: boardTools(this.#keeper, name),
      company: this.#companyOf(name, context),
      sharing: { lock: this.#lock, holds: this.#holdsOf(name) },
    } satisfies Circumstances;
  }

  #companyOf(member: string, context: CallContext): Company {
    const keeper = this.#keeper;
    return {
      givesResult: member === LEAD,
      async news(turn) {
        // Where the next turn is stored and no mail is, there was none.
        const isPast = context.recorded(turnKey(turn + 1)) !== undefined;
        const shown = await keeper.write(`${member} news ${turn}`, (board) =>
          isPast ? undefined : newsFor(board, member),
        );
        return shown?.text ?? '';
      },
      async rest(turn, said) {
        await keeper.write(`${member} rest ${turn}`, () => ({
          type: 'rested',
          member,
          said: context.conceal(said.trim()),
        }));
        const { text, nudge } = await keeper.writeWhen(`${member} waking ${turn}`, (board) => wakingOf(board, member));
        if (nudge !== 'stuck') return text;
        const message = `The team is stuck: nobody is working, and the lead has not got these tasks moving.\n${text}`;
        return { type: 'outcome.declined', message };
      },
    };
  }

  #holdsOf(member: string): FileHolds {
    const keeper = this.#keeper;
    const folder = realpathSync(this.context.workDir);
    return {
      async take(file) {
        const path = relative(folder, file);
        let holder: string | undefined;
        await keeper.write(keeper.freshCause, ({ files }) => {
          holder = files.get(path);
          return holder ? undefined : { type: 'held', member, path };
        });
        return holder === member ? undefined : holder;
      },
      ofOthers: () =>
        [...keeper.board.files].flatMap(([path, holder]) => (holder === member ? [] : resolve(folder, path))),
    };
  }
}

/** The goal is its message, whatever it takes as a step. */
function withoutInputs(agent: ModelAgent): ModelAgent {
  return { ...agent, inputSchema: undefined };
}

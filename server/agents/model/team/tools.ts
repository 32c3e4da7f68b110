import { z } from 'zod';
import { type Board, tasksOf } from '@/lib/team/board';
import { type Change, EVERYONE, TASK_STATUSES } from '@/lib/team/entry';
import { addMember, createTask, findTask, sendMessage, updateTask } from '@/lib/team/requests';
import { detailsOf, lineOf } from '@/lib/team/waking';
import { defineTool } from '../tools/define';
import type { Tool } from '../tools/tool';
import type { BoardKeeper } from './board-keeper';

const line = z.string().min(1).max(300);
const prose = z.string().max(20_000);
const ids = z.array(z.string()).max(100);

/** Claude Code's names and inputs. `blockedBy`, `owner` on a new task, and `result` are Routinely's own. */
export function boardTools(keeper: BoardKeeper, by: string): Tool[] {
  return [
    changing(keeper, by, {
      name: 'TaskCreate',
      description: "Adds a task to the team's list. It is handed out once you end your turn and its blockers are done.",
      input: z.object({
        subject: line.describe('The task, in a line.'),
        description: prose.optional().describe('All that someone needs who has seen only the goal.'),
        blockedBy: ids.optional().describe('The ids of tasks that must be completed first. Ids count from "1".'),
        owner: line.optional().describe('The member that it is for. By default, the first who is free.'),
      }),
      decide: (board, input) => createTask(board, by, input),
    }),
    changing(keeper, by, {
      name: 'TaskUpdate',
      description: 'Changes a task. in_progress claims it for you, completed is final, and pending gives it back.',
      input: z.object({
        taskId: z.string(),
        status: z.enum(TASK_STATUSES).optional(),
        result: prose.optional().describe('With completed: the outcome, for the lead and the tasks that wait for it.'),
        subject: line.optional(),
        description: prose.optional(),
        owner: z.string().optional().describe('A member, or empty for the first who is free.'),
        addBlockedBy: ids.optional().describe('Tasks that this one must wait for.'),
        addBlocks: ids.optional().describe('Tasks that must wait for this one.'),
      }),
      decide: (board, { taskId, ...changes }) => updateTask(board, by, taskId, changes),
    }),
    reading('TaskList', 'Lists the tasks and the members. To wait, end your turn instead.', z.object({}), () => {
      const { board } = keeper;
      const members = [...board.members.values()].map(({ name, status }) => `${name} (${status})`);
      return [...tasksOf(board).map((task) => lineOf(board, task)), `Members: ${members.join(', ')}`].join('\n');
    }),
    reading('TaskGet', 'Gives a task in full, with its result.', z.object({ taskId: z.string() }), ({ taskId }) =>
      detailsOf(keeper.board, findTask(keeper.board, taskId)),
    ),
    changing(keeper, by, {
      name: 'SendMessage',
      description: 'Sends a message to a member, and wakes it. Any answer reaches you by itself.',
      input: z.object({
        to: line.describe(`A member's name, or ${EVERYONE} for all.`),
        message: prose.min(1),
        summary: z.string().optional().describe('A few words, for the person who reads the run.'),
      }),
      decide: (board, { to, message }) => sendMessage(board, by, to, message),
    }),
  ];
}

export function addMemberTool(
  keeper: BoardKeeper,
  by: string,
  agents: string[],
  maxSize: number,
  onAdded: () => void,
): Tool {
  const tool = changing(keeper, by, {
    name: 'AddMember',
    description: `Adds a member. The team can have ${maxSize} beside you, and one that has failed does not count.`,
    input: z.object({
      agent: z.enum(agents).describe('Its kind.'),
      name: line.optional(),
      prompt: prose.optional().describe('A first message. Without one it starts on the next free task.'),
    }),
    decide: (board, input) => addMember(board, input, maxSize),
  });
  return { ...tool, run: (input, scope) => tool.run(input, scope).finally(onAdded) };
}

interface Changing<Input> extends Pick<Tool, 'name' | 'description'> {
  input: z.ZodType<Input>;
  decide(board: Board, input: Input): Change;
}

function changing<Input>(keeper: BoardKeeper, by: string, { decide, ...tool }: Changing<Input>): Tool {
  return defineTool({
    ...tool,
    readOnly: false,
    staysInRun: true,
    access: () => ({ kind: 'other' }),
    // Parsing drops the fields that the tool does not have, which must not reach the board.
    run: async (input, { key }) => ({
      text: receiptOf(await keeper.write(`${by} ${key}`, (board) => decide(board, tool.input.parse(input)))),
    }),
  });
}

function reading<Input>(
  name: string,
  description: string,
  input: z.ZodType<Input>,
  read: (input: Input) => string,
): Tool {
  const run = async (given: Input) => ({ text: read(given) });
  return defineTool({
    name,
    description,
    input,
    readOnly: true,
    staysInRun: true,
    access: () => ({ kind: 'other' }),
    run,
  });
}

function receiptOf(change: Change): string {
  if (change.type === 'created') return `Created task ${change.id}.`;
  if (change.type === 'updated') return `Task ${change.id} is ${change.changes.status ?? 'updated'}.`;
  return change.type === 'sent' ? `Sent to ${change.to.join(', ')}.` : `${change.member} has joined the team.`;
}

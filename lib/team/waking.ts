import {
  type Board,
  blockersOf,
  crewOf,
  isOpen,
  type Mail,
  type Member,
  type Task,
  taskInHand,
  tasksOf,
} from './board';
import { type Change, LEAD } from './entry';

// Who has to be woken, and what they are told. Nobody polls, so a member with nothing to do costs nothing.

type Shown = Extract<Change, { type: 'shown' }>;

const MAX_STALLS = 2;

/** Its unread mail, for a member that is at work. */
export function newsFor(board: Board, name: string): Shown | undefined {
  const unread = board.members.get(name)?.unread ?? [];
  return unread.length > 0 ? { type: 'shown', member: name, text: unread.map(letterOf).join('\n') } : undefined;
}

/** What ends the rest of a member, if anything does yet. */
export function wakingOf(board: Board, name: string): Shown | undefined {
  const member = board.members.get(name);
  if (member?.status !== 'idle') return undefined;
  const news = newsFor(board, name);
  const shown = (text: string, more?: Partial<Shown>): Shown => ({
    type: 'shown',
    member: name,
    text: [news?.text, text].filter(Boolean).join('\n\n'),
    ...more,
  });
  if (name !== LEAD) {
    const task = nextTaskFor(board, member);
    if (task?.status === 'pending') return shown(assignmentOf(board, task), { claims: task.id });
    if (!task || news) return news;
    const text = `Task ${task.id} is still in progress. If it is done, complete it with TaskUpdate. If you wait for an answer, end your turn again.`;
    return shown(text, { nudge: 'reminder' });
  }
  if (member.unread.some(({ kind }) => kind !== 'report')) return news;
  if (crewOf(board).some((it) => it.status === 'working' || it.unread.length > 0 || nextTaskFor(board, it)))
    return undefined;

  const open = tasksOf(board).filter(isOpen);
  if (open.length === 0)
    return shown(news ? 'No task is open and nobody is working. Give the result, or add tasks.' : '');
  const list = open.map((task) => lineOf(board, task)).join('\n');
  if (board.stalls >= MAX_STALLS) return { type: 'shown', member: name, text: list, nudge: 'stuck' };
  const advice = 'Message or add a member, hand them to another, do them yourself, or delete them.';
  return shown(`Nobody is working, and these tasks are not finished:\n${list}\n${advice}`, { nudge: 'stall' });
}

/** The one to remind it of, or else the first that it may start, with those that are meant for it ahead. */
function nextTaskFor(board: Board, { name }: Member): Task | undefined {
  const inHand = taskInHand(board, name);
  if (inHand) return inHand.isReminded ? undefined : inHand;
  const ready = tasksOf(board).filter(
    (task) => task.status === 'pending' && !task.plannedBy && blockersOf(board, task).length === 0,
  );
  return ready.find(({ owner }) => owner === name) ?? ready.find(({ owner }) => !owner);
}

/** Another model wrote it, so it must not close its tag and go on as if it were the routine. */
function letterOf({ from, text }: Pick<Mail, 'from' | 'text'>): string {
  return `<message from="${from}">\n${text.replace(/<(?=\/?message\b)/gi, '<\\')}\n</message>`;
}

/** What a member was shown, as a person reads it. */
export function withoutTags(shown: string): string {
  return shown
    .replace(/<message from="(.*)">\n/g, 'From $1: ')
    .replaceAll('\n</message>', '')
    .replace(/\n\n+/g, '\n');
}

function assignmentOf(board: Board, task: Task): string {
  return `This task is now yours.\n${detailsOf(board, { ...task, status: 'in_progress', owner: undefined })}`;
}

export function lineOf(board: Board, task: Task): string {
  const blockers = blockersOf(board, task).map(({ id }) => id);
  const notes = [task.status, task.owner, blockers.length > 0 && `waits for ${blockers.join(', ')}`];
  return `Task ${task.id}: ${task.subject} (${notes.filter(Boolean).join('; ')})`;
}

/** With the results of the tasks that it builds on. */
export function detailsOf(board: Board, task: Task): string {
  const results = [...task.blockedBy, task.id].flatMap((id) => {
    const { result, owner = LEAD } = board.tasks.get(id) ?? {};
    return result ? `The result of task ${id}:\n${letterOf({ from: owner, text: result })}` : [];
  });
  return [lineOf(board, task), task.description, ...results].filter(Boolean).join('\n\n');
}

import { type Board, blockersOf, crewOf, isOpen, type Task, taskInHand } from './board';
import { type Change, EVERYONE, LEAD, type TaskChanges } from './entry';

// What a member asks of the board becomes a change, or is refused with words that the model can act on.

const MAX_TASKS = 500;

export class Refused extends Error {}

function refuse(message: string): never {
  throw new Refused(message);
}

export function findTask({ tasks }: Board, id: string): Task {
  const task = tasks.get(id.replace(/^#/, ''));
  return task && task.status !== 'deleted' ? task : refuse(`There is no task "${id}". TaskList shows them all.`);
}

function requireMember(board: Board, name: string): void {
  const names = [LEAD, ...crewOf(board).map((member) => member.name)];
  if (names.includes(name)) return;
  const fault = board.members.has(name) ? `${name} has failed and left the team` : `There is no member "${name}"`;
  refuse(`${fault}. The members are ${names.join(', ')}.`);
}

/** `wanted`, as far as it can stand in a key, with a number if it is taken. */
export function freeName({ members }: Board, wanted: string): string {
  const base = [...wanted.replace(/[^\p{L}\p{N}_-]+/gu, '-')].slice(0, 60).join('') || 'member';
  let name = base;
  for (let number = 2; members.has(name); number++) name = `${base}-${number}`;
  return name;
}

export function addMember(
  board: Board,
  { agent, name, prompt }: { agent: string; name?: string; prompt?: string },
  maxSize: number,
): Change {
  if (crewOf(board).length >= maxSize) {
    refuse(`The team is full: its max_size is ${maxSize}. Give the work to a member that it has.`);
  }
  return { type: 'joined', member: freeName(board, name ?? agent), agent, prompt };
}

export function sendMessage(board: Board, by: string, to: string, text: string): Change {
  if (to === by) refuse('That is your own name.');
  if (to !== EVERYONE) requireMember(board, to);
  const others = [LEAD, ...crewOf(board).map(({ name }) => name)].filter((name) => name !== by);
  return { type: 'sent', by, to: to === EVERYONE ? others : [to], text };
}

export function createTask(
  board: Board,
  by: string,
  wish: { subject: string; description?: string; owner?: string; blockedBy?: string[] },
): Change {
  const { subject, description = '', owner, blockedBy = [] } = wish;
  if (board.tasks.size >= MAX_TASKS) refuse(`A team can have ${MAX_TASKS} tasks. Finish with those that it has.`);
  if (owner) requireMember(board, owner);
  const after = [...new Set(blockedBy.map((id) => findTask(board, id).id))];
  const id = String(board.tasks.size + 1);
  return { type: 'created', by, id, subject, description, owner: owner || undefined, after };
}

export function updateTask(board: Board, by: string, id: string, wish: TaskChanges): Change {
  const task = findTask(board, id);
  const idsOf = (ids?: string[]) => ids?.map((other) => findTask(board, other).id);
  const changes = { ...wish, addBlockedBy: idsOf(wish.addBlockedBy), addBlocks: idsOf(wish.addBlocks) };
  if (!isOpen(task)) refuse(`Task ${task.id} is completed, which is final. Create another for more work.`);
  requireSay(board, by, task);
  if (changes.owner) requireMember(board, changes.owner);
  requireOrder(board, task, changes);

  const isHandedOn = task.status === 'in_progress' && changes.owner !== undefined && changes.owner !== task.owner;
  const status = changes.status ?? (isHandedOn ? 'pending' : undefined);
  if (status === 'in_progress' || status === 'completed') {
    const blockers = blockersOf(board, { ...task, blockedBy: [...task.blockedBy, ...(changes.addBlockedBy ?? [])] });
    if (blockers.length > 0) refuse(`Task ${task.id} waits for ${blockers.map((it) => `task ${it.id}`).join(', ')}.`);
  }
  if (status === 'in_progress') {
    if (changes.owner && changes.owner !== by) refuse('To hand a task to another member, set only its owner.');
    const inHand = taskInHand(board, by);
    if (inHand && inHand !== task) refuse(`You have task ${inHand.id} in progress. Complete it first.`);
    changes.owner = by;
  }
  if (status === 'completed') changes.owner = task.owner ?? by;
  if (status === 'pending' && task.status === 'in_progress') changes.owner ??= '';
  // Saying again what holds already is no progress.
  return {
    type: 'updated',
    by,
    id: task.id,
    changes: { ...changes, status: status === task.status ? undefined : status },
  };
}

/** A task is claimed once: while its owner is at work on it, it is nobody else's to change. */
function requireSay(board: Board, by: string, { id, owner, status, plannedBy }: Task): void {
  if (owner === by) return;
  if (status === 'in_progress' && (by !== LEAD || board.members.get(owner ?? '')?.status === 'working')) {
    refuse(`${owner} has claimed task ${id} and is working on it. Send them a message.`);
  }
  if (by === LEAD || plannedBy === by) return;
  if (owner) refuse(`Task ${id} is for ${owner}.`);
  if (plannedBy) refuse(`${plannedBy} is still planning task ${id}. End your turn, and work will be handed to you.`);
}

function requireOrder(board: Board, task: Task, { addBlockedBy = [], addBlocks = [], status }: TaskChanges): void {
  const started = [...addBlocks, ...(addBlockedBy.length > 0 ? [task.id] : [])]
    .map((id) => findTask(board, id))
    .find((other) => other.status !== 'pending' && !(other === task && status === 'pending'));
  if (started) refuse(`Task ${started.id} is not pending, so it can wait for nothing more.`);

  const waitsFor = (id: string): string[] => [
    ...(board.tasks.get(id)?.status === 'deleted' ? [] : (board.tasks.get(id)?.blockedBy ?? [])),
    ...(id === task.id ? addBlockedBy : []),
    ...(addBlocks.includes(id) ? [task.id] : []),
  ];
  // Every new edge touches this task, so any new cycle passes through it.
  const paths = new Map([[task.id, [task.id]]]);
  for (const [id, path] of paths) {
    for (const next of waitsFor(id)) {
      if (next === task.id) refuse(`These tasks would wait for each other: ${[...path, next].join(' → ')}.`);
      if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
}

import { type Change, LEAD, type TaskChanges, type TaskStatus } from './entry';

export interface Task {
  id: string;
  subject: string;
  description: string;
  status: TaskStatus;
  owner?: string;
  blockedBy: string[];
  result?: string;
  /** Who is still planning it. It is handed out once they end their turn, so its dependencies come in time. */
  plannedBy?: string;
  /** Its owner ended a turn with it unfinished, and was told so. */
  isReminded?: boolean;
}

export interface Mail {
  from: string;
  to: string[];
  text: string;
  /** A `report` waits until its reader is awake. The others wake it. */
  kind: 'message' | 'report' | 'failure';
}

export interface Member {
  name: string;
  agent: string;
  status: 'idle' | 'working' | 'failed';
  unread: Mail[];
  failure?: string;
}

export interface Board {
  /** The lead is first. */
  members: Map<string, Member>;
  tasks: Map<string, Task>;
  mail: Mail[];
  /** Who is changing a file, by its path from the work folder. */
  files: Map<string, string>;
  /** How often the lead was told that nothing moves, since a task was last claimed or ended. */
  stalls: number;
}

/** The page and a restart both see a team through this. */
export function boardOf(changes: Iterable<Change>): Board {
  const board: Board = { members: new Map(), tasks: new Map(), mail: [], files: new Map(), stalls: 0 };
  for (const change of changes) applyChange(board, change);
  return board;
}

export const isOpen = ({ status }: Task): boolean => status === 'pending' || status === 'in_progress';
export const tasksOf = ({ tasks }: Board): Task[] => [...tasks.values()].filter(({ status }) => status !== 'deleted');

/** The unfinished tasks that it waits for. */
export function blockersOf({ tasks }: Board, { blockedBy }: Task): Task[] {
  return blockedBy.flatMap((id) => tasks.get(id) ?? []).filter(isOpen);
}

export function taskInHand(board: Board, member: string): Task | undefined {
  return tasksOf(board).find(({ status, owner }) => status === 'in_progress' && owner === member);
}

/** Those who have not failed, without the lead. */
export function crewOf({ members }: Board): Member[] {
  return [...members.values()].filter(({ name, status }) => name !== LEAD && status !== 'failed');
}

export function applyChange(board: Board, change: Change): void {
  switch (change.type) {
    case 'joined': {
      const { member: name, agent, prompt } = change;
      board.members.set(name, { name, agent, status: name === LEAD ? 'working' : 'idle', unread: [] });
      if (prompt) post(board, { from: LEAD, to: [name], text: prompt, kind: 'message' });
      break;
    }
    case 'created': {
      const { id, subject, description, owner, after, by } = change;
      board.tasks.set(id, { id, subject, description, owner, blockedBy: [...after], status: 'pending', plannedBy: by });
      break;
    }
    case 'updated':
      update(board, change.by, change.id, change.changes);
      break;
    case 'sent':
      post(board, { from: change.by, to: change.to, text: change.text, kind: 'message' });
      break;
    case 'held':
      board.files.set(change.path, change.member);
      break;
    default: {
      const member = board.members.get(change.member);
      if (!member) return;
      if (change.type === 'rested') rest(board, member, change.said);
      else if (change.type === 'shown') show(board, member, change);
      else fail(board, member, change.reason);
    }
  }
}

function post(board: Board, mail: Mail): void {
  board.mail.push(mail);
  for (const name of mail.to) board.members.get(name)?.unread.push(mail);
}

function tellLead(board: Board, from: string, text: string, kind: Mail['kind'] = 'report'): void {
  if (from !== LEAD) post(board, { from, to: [LEAD], text, kind });
}

function releaseFiles({ files }: Board, member: string): void {
  for (const [path, holder] of files) if (holder === member) files.delete(path);
}

function update(board: Board, by: string, id: string, changes: TaskChanges): void {
  const task = board.tasks.get(id);
  if (!task) return;
  const { addBlockedBy = [], addBlocks = [], owner, ...fields } = changes;
  Object.assign(task, fields);
  if (owner !== undefined) task.owner = owner || undefined;
  task.blockedBy = [...new Set([...task.blockedBy, ...addBlockedBy])];
  for (const other of addBlocks.flatMap((blocked) => board.tasks.get(blocked) ?? [])) {
    other.blockedBy = [...new Set([...other.blockedBy, id])];
  }
  if (fields.status === undefined) return;
  board.stalls = 0;
  task.isReminded = false;
  // A task that a member gives back goes by the lead, or it would be handed straight to that member again.
  if (fields.status === 'pending' && by !== LEAD) {
    task.plannedBy = LEAD;
    tellLead(board, by, `Gave back task ${id}, "${task.subject}".`, 'failure');
  }
  if (fields.status === 'completed') {
    releaseFiles(board, by);
    tellLead(board, by, `Completed task ${id}, "${task.subject}".${task.result ? `\n${task.result}` : ''}`);
  }
}

function rest(board: Board, member: Member, said: string): void {
  const { name } = member;
  member.status = 'idle';
  releaseFiles(board, name);
  // A lead that has yet to hear of a failure has not had its say on the freed task.
  const isInformed = !member.unread.some(({ kind }) => kind === 'failure');
  for (const task of board.tasks.values()) {
    if (task.plannedBy === name && isInformed) task.plannedBy = undefined;
    if (task.owner === name && task.status === 'completed' && said) task.result ??= said;
  }
  tellLead(board, name, said || 'Ended its turn and said nothing.');
}

function show(board: Board, member: Member, { claims, nudge }: Extract<Change, { type: 'shown' }>): void {
  member.status = 'working';
  member.unread = [];
  if (claims) update(board, member.name, claims, { status: 'in_progress', owner: member.name });
  if (nudge === 'stall') board.stalls++;
  const task = nudge === 'reminder' && taskInHand(board, member.name);
  if (task) task.isReminded = true;
}

function fail(board: Board, member: Member, reason: string): void {
  const { name } = member;
  Object.assign(member, { status: 'failed', failure: reason, unread: [] });
  releaseFiles(board, name);
  const freed = tasksOf(board).filter((task) => isOpen(task) && (task.owner === name || task.plannedBy === name));
  // The lead hears first, so that a task which cannot be done does not end one member after another.
  for (const task of freed) {
    task.plannedBy = LEAD;
    if (task.owner === name) Object.assign(task, { status: 'pending', owner: undefined });
  }
  const tasks = freed.map(({ id, subject }) => `\nTask ${id}, "${subject}", is free again.`).join('');
  tellLead(board, name, `Failed and left the team: ${reason}${tasks}`, 'failure');
}

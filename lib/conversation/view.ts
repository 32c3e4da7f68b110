import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import type { Usage } from '@/lib/run/usage';
import { OPENING_KEY, type Opening, type Reply, type ToolRecord, type TurnRecord, toolKey } from './record';

export interface CallView {
  /** The key of its result among the effects. */
  key: string;
  tool: string;
  input: JsonObject;
  /** Absent while it runs or waits, for the calls that end the conversation, and in a reply that was discarded. */
  result?: ToolRecord;
}

export interface TurnView {
  key: string;
  number: number;
  notes: string[];
  isSummary: boolean;
  thinking: string;
  text: string;
  calls: CallView[];
  stopReason?: Reply['stopReason'];
  /** Why there is no reply. */
  error?: string;
  usage?: Usage;
}

export interface Conversation {
  /** Empty for the step's own conversation; otherwise it ends in `/`. */
  prefix: string;
  opening?: Opening;
  turns: TurnView[];
}

type Effect = { key: string; value: Json; usage?: Usage };

const KEY = new RegExp(`^(.*/)?(?:${OPENING_KEY}|turn (\\d+))$`, 's');

/** The conversations among an attempt's effects, in the order in which they began. */
export function conversationsOf(effects: Effect[]): Conversation[] {
  // A value that is not an object is a reference to a secret, or to a blob that has not been fetched.
  const records = new Map(effects.flatMap(({ key, value }) => (isJsonObject(value) ? [[key, value as unknown]] : [])));
  const conversations = new Map<string, Conversation>();
  for (const { key, usage } of effects) {
    const [isMatch, prefix = '', number] = KEY.exec(key) ?? [];
    if (!isMatch) continue;
    const conversation = conversations.get(prefix) ?? { prefix, turns: [] };
    conversations.set(prefix, conversation);
    if (number === undefined) conversation.opening = records.get(key) as Opening | undefined;
    else conversation.turns.push({ ...turnOf(key, prefix, Number(number), records), usage });
  }
  return [...conversations.values()];
}

function turnOf(key: string, prefix: string, number: number, records: Map<string, unknown>): TurnView {
  const record = records.get(key) as TurnRecord | undefined;
  const reply = record && 'reply' in record ? record.reply : undefined;
  const content = reply?.content ?? [];
  const calls = content
    .filter((block) => block.type === 'tool_use')
    .map(({ name, input }, index): CallView => {
      const key = prefix + toolKey(number, index + 1);
      const result = records.get(key) as ToolRecord | undefined;
      return { key, tool: name, input: result?.input ?? (isJsonObject(input) ? input : {}), result };
    });
  return {
    key,
    number,
    notes: record?.notes ?? [],
    isSummary: record?.isSummary ?? false,
    thinking: content.flatMap((block) => (block.type === 'thinking' && block.thinking) || []).join('\n\n'),
    text: reply ? textOfReply(reply) : '',
    calls,
    stopReason: reply?.stopReason,
    error: record && 'failure' in record ? record.failure.message : undefined,
  };
}

export function textOfReply({ content }: Reply): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('');
}

/** The inputs that say most about a call, by the names that Claude Code's tools give them. */
const SUBJECTS = [
  'command',
  'pattern',
  'file_path',
  'url',
  'path',
  'query',
  'skill',
  'subject',
  'message',
  'description',
];

/** What a call is about: its command, pattern, path or address, or else all its input. */
export function subjectOf(input: JsonObject): string {
  if (typeof input.taskId === 'string') return [`task ${input.taskId}`, input.status].filter(Boolean).join(' ');
  const subject = SUBJECTS.map((name) => input[name]).find((value) => typeof value === 'string');
  const addressee = input.subagent_type ?? input.to;
  if (subject && typeof addressee === 'string') return `${addressee}: ${subject}`;
  return subject ?? (Object.keys(input).length > 0 ? JSON.stringify(input) : '');
}

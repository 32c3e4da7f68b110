import type { ContentBlock, StopReason } from '@anthropic-ai/sdk/resources/messages';
import type { JsonObject } from '@/lib/json';
import type { Failure } from '@/lib/run/failure';

// What a conversation stores, as effects of its attempt. A nested conversation has `PREFIX/` before each key.

export const OPENING_KEY = 'opening';
/** Every request to the provider is a turn, from 1, whether it was answered or not. */
export const turnKey = (turn: number): string => `turn ${turn}`;
/** `call` counts the tool calls of the turn's reply, from 1. */
export const toolKey = (turn: number, call: number): string => `tool ${turn}.${call}`;

/** The loop's own tools: two end the conversation, and one reads on in a result that was cut. */
export const SUBMIT_TOOL = 'submit_result';
export const DECLINE_TOOL = 'decline_task';
export const READ_RESULT_TOOL = 'read_result';

export type Media = { mediaType: string; base64: string };

/** All that the first request is made of. It is stored because a resumed conversation must begin with the same bytes. */
export type Opening = {
  agent: string;
  system: string;
  tools: { name: string; description: string; input_schema: JsonObject }[];
  task: string;
  /** Files among the inputs, and what hooks added to the task. */
  attachments: { text: string; media?: Media[] }[];
};

/** One answer of the model, as it was sent. */
export type Reply = {
  content: ContentBlock[];
  stopReason: StopReason | null;
  refusal?: string;
  /** The input of each tool call as the model wrote it. That in `content` has long integers rounded. */
  toolInputs: string[];
  /** The size of the request and the reply together, as the provider counted it. */
  tokens: number;
};

export type TurnRecord = ({ reply: Reply } | { failure: Failure; canRetry: boolean }) & {
  /** What Routinely did or told the model just before this turn, for a person. */
  notes?: string[];
  /** The turn asks for a summary of the conversation so far. */
  isSummary?: boolean;
};

export type ToolRecord = {
  id: string;
  tool: string;
  input: JsonObject;
  text: string;
  isError?: boolean;
  media?: Media[];
  /** Each patch is a unified diff. */
  diffs?: { path: string; patch: string }[];
  /** What a hook gets as `tool_response`. */
  response?: JsonObject;
  refusedBy?: 'rule' | 'path' | 'hook' | 'person';
  /** Why a hook ended the conversation. */
  stop?: string;
  ms: number;
};

import { DECLINE_TOOL, type Reply, SUBMIT_TOOL } from '@/lib/conversation/record';
import { isJsonObject, textOf } from '@/lib/json';
import type { JsonSchema } from '@/lib/routine/model';
import type { Failure } from '@/lib/run/failure';
import { type Reading, resultOfCalls, resultOfText } from './result';

export interface ToolCall {
  id: string;
  name: string;
  /** The input as the model wrote it. */
  json: string;
  turn: number;
  /** Among the calls of its turn, from 1. */
  position: number;
}

type Verdict =
  | { kind: 'whole' }
  /** The model goes on when it gets its reply back. */
  | { kind: 'paused' }
  | { kind: 'failed'; failure: Failure }
  /** The context window cut the reply. `failure` stands if no room can be made. */
  | { kind: 'overflow'; failure: Failure }
  /** Nothing in the reply may be used. `failure` stands if no repair is left. */
  | { kind: 'discard'; request: string; failure: Failure };

/** What the way in which a reply ended means for it. */
export function judgeStop(reply: Reply): Verdict {
  const calls = reply.content.filter((block) => block.type === 'tool_use');
  switch (reply.stopReason) {
    case 'refusal': {
      const message = `The model refused the request${reply.refusal ? `: ${reply.refusal}` : '.'}`;
      return { kind: 'failed', failure: { type: 'api.refusal', message } };
    }
    case 'model_context_window_exceeded': {
      const message = "The reply passed the limit of the model's context window. Give it less input.";
      return { kind: 'overflow', failure: { type: 'resource.exhausted', message } };
    }
    case 'max_tokens':
      return discard('was cut off at the token limit', 'Answer more briefly, or work in smaller pieces.', {
        type: 'resource.exhausted',
        message: 'The reply was cut off at the limit of max_tokens. Raise it on the agent, or ask for less.',
      });
    case 'schema_enforcement_failed':
      return discard('did not fit its schema', 'Answer again.', {
        type: 'contract.output',
        message: "The provider could not fit the model's reply to its schema.",
      });
    case 'pause_turn':
      if (calls.length === 0) return { kind: 'paused' };
      break;
    case 'end_turn':
    case 'stop_sequence':
    case 'tool_use':
    // Some compatible endpoints give no reason.
    case null:
      break;
    default:
      return discard('was interrupted', 'Answer again.', {
        message: `The model's reply ended for a reason that Routinely does not know: ${reply.stopReason}.`,
      });
  }
  const declined = calls.find(({ name }) => name === DECLINE_TOOL);
  if (!declined) return { kind: 'whole' };
  const reason = (isJsonObject(declined.input) && declined.input.reason) || 'It gave no reason.';
  const message = `The model says that it cannot do the task: ${textOf(reason)}`;
  return { kind: 'failed', failure: { type: 'outcome.declined', message } };
}

function discard(fault: string, advice: string, failure: Failure): Verdict {
  const request = `Your reply ${fault} and was discarded, so no tool call in it was run. ${advice}`;
  return { kind: 'discard', request, failure };
}

export function callsOf({ content, toolInputs }: Reply, turn: number): ToolCall[] {
  return content
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name }, index) => ({ id, name, json: toolInputs[index] ?? '', turn, position: index + 1 }));
}

export function isSubmission({ name }: ToolCall, schema: JsonSchema | undefined): boolean {
  return schema !== undefined && name === SUBMIT_TOOL;
}

export function readAnswer(submissions: ToolCall[], schema: JsonSchema | undefined, text: string): Reading {
  if (!schema) return text.trim() ? { output: text } : { problem: 'The reply is empty.' };
  if (submissions.length === 0) return resultOfText(text, schema);
  const inputs = submissions.map(({ json }) => json);
  return resultOfCalls(inputs, schema);
}

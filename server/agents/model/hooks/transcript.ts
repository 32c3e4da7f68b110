import {
  OPENING_KEY,
  type Opening,
  type ToolRecord,
  type TurnRecord,
  toolKey,
  turnKey,
} from '@/lib/conversation/record';
import type { CallContext } from '@/server/engine/agent';

/** The conversation so far, in the lines that Claude Code's transcripts have. */
export function transcriptOf(context: CallContext, sessionId: string): string {
  const lines: string[] = [];
  const add = (role: 'user' | 'assistant', content: unknown): void => {
    lines.push(`${JSON.stringify({ type: role, sessionId, cwd: context.workDir, message: { role, content } })}\n`);
  };
  const opening = context.recorded(OPENING_KEY) as Opening | undefined;
  if (opening) add('user', opening.task);
  for (let number = 1; ; number++) {
    const turn = context.recorded(turnKey(number)) as TurnRecord | undefined;
    if (!turn) return context.conceal(lines.join(''));
    if (!('reply' in turn)) continue;
    add('assistant', turn.reply.content);
    for (const index of turn.reply.content.filter(({ type }) => type === 'tool_use').keys()) {
      const result = context.recorded(toolKey(number, index + 1)) as ToolRecord | undefined;
      if (result)
        add('user', [
          { type: 'tool_result', tool_use_id: result.id, content: result.text, is_error: !!result.isError },
        ]);
    }
  }
}

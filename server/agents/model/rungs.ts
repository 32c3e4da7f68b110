import type { ModelAgent } from '@/lib/routine/model';
import type { CallContext } from '@/server/engine/agent';
import { chooseModel } from './models';

/** The effect that holds the model of a rung, once a conversation has reached it. */
export const rungKey = (rung: number): string => `model ${rung}`;

/** A broken contract may have taken the conversation above the rung that it began on. */
export function nextModel(
  agent: ModelAgent,
  context: CallContext,
  first: number,
): { model: string; rung: number } | undefined {
  if (context.recorded(rungKey(first)) === undefined) return undefined;
  let rung = first + 1;
  while (context.recorded(rungKey(rung)) !== undefined) rung++;
  const [last, next] = [chooseModel(agent, context, rung - 1), chooseModel(agent, context, rung)];
  return 'failure' in last || 'failure' in next || !last.canMoveUp ? undefined : { model: next.model, rung };
}

import type { JsonSchema } from '@/lib/routine/model';
import { formatBudget, type Pause, type PauseAnswer } from '@/lib/run/pause';
import { type DecisionAction, PAST_TENSE } from './decision';

/** On a cut-off effect, `retry` runs it again and `skip` goes on without it. On a budget, `approve` raises it. */
export function actionsOn(pause: Pause): DecisionAction[] {
  if (pause.type !== 'cut-off') return ['approve', 'reject'];
  return pause.canGoOn ? ['retry', 'skip', 'fail'] : ['retry', 'fail'];
}

/** Whether the decision fails the step. A model whose tool call is rejected is told so, and goes on. */
export function givesUp(pause: Pause, action: DecisionAction): boolean {
  return action === 'fail' || (action === 'reject' && pause.type === 'budget');
}

export function refusalOnPause(id: string, pause: Pause, action: DecisionAction): string | undefined {
  if (actionsOn(pause).includes(action)) return undefined;
  const ways = {
    tool: 'a decision on a tool call. Approve or reject it',
    budget: 'more budget. Approve to raise it, or reject to fail every step that waits for it',
    'cut-off': `a decision on a call that was cut off. Choose one of: ${actionsOn(pause).join(', ')}`,
  };
  return `Step "${id}" waits for ${ways[pause.type]}.`;
}

export function describeAnswer({ pause, action, by, raised }: PauseAnswer): string {
  if (raised) return `${by} raised the budget to ${formatBudget(raised.unit, raised.limit)}`;
  if (pause === 'tool') return `${by} ${PAST_TENSE[action]} the tool call`;
  return `${by} chose to ${action === 'retry' ? 'run the call again' : 'go on without the call'}`;
}

/** What a person may fill in with `approve`. */
export function formOf(pause: Pause): JsonSchema | null {
  if (pause.type !== 'budget') return null;
  const isCost = pause.unit === 'max_cost';
  const limit = {
    type: isCost ? 'number' : 'integer',
    description: `The new limit for the whole run, in ${isCost ? 'US dollars' : 'tokens'}.`,
    exclusiveMinimum: Math.max(pause.limit, pause.spent),
    default: pause.suggested,
  };
  return { type: 'object', properties: { [pause.unit]: limit }, additionalProperties: false };
}

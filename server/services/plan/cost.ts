import type { CostEstimate } from '@/lib/plan/plan';
import { NEVER, plus, type Span } from '@/lib/plan/plan';
import { isSecretCause } from '@/lib/plan/unknowns';
import { callsInWords, dollars } from '@/lib/plan/words';
import { DEFAULT_MAX_TURNS } from '@/lib/providers/models';
import { costOf } from '@/lib/providers/prices';
import type { ModelAgent } from '@/lib/routine/model';
import { formatCount } from '@/lib/words';
import { sizeOf } from '@/server/agents/model/blocks';
import { chooseModel, type ModelChoice, mostItMayCost } from '@/server/agents/model/models';
import { systemPromptOf, taskOf, toolsOf } from '@/server/agents/model/prompt';
import type { ProviderSettings } from '@/server/platform/provider';
import type { CountedCall } from './survey';

/** In tokens. */
const SHORT_REPLY = 200;
/** A price does not depend on the key, so a plan has one although the key is missing. */
const ANY_KEY = 'unused';

interface CallCost {
  low: number | null;
  high: number | null;
  /** Calls with the same words are told of together. */
  words: string;
  promptTokens?: number;
}

/** `pastCosts` are those of the routine's last runs that succeeded. */
export function estimateCost(
  calls: CountedCall[],
  pastCosts: number[],
  provider: ProviderSettings | undefined,
): CostEstimate {
  const paid = calls.filter(({ agent }) => agent.kind === 'model' || agent.name === 'team');
  if (paid.length === 0) {
    return { basis: 'no_model', low_usd: 0, typical_usd: null, high_usd: 0, details: ['No step calls a model.'] };
  }
  // A run that cost nothing called no model, and says nothing of one that must.
  const past = paid.some(({ count }) => count.min > 0) ? pastCosts.filter((usd) => usd > 0) : pastCosts;
  return past.some((usd) => usd > 0) ? fromPastRuns(past) : fromPrompts(paid, provider);
}

function fromPastRuns(costs: number[]): CostEstimate {
  const sorted = costs.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const at = (index: number): number => sorted[index] ?? 0;
  const which =
    costs.length === 1 ? 'The cost of the one past run' : `The median and the range of the last ${costs.length} runs`;
  return {
    basis: 'past_runs',
    low_usd: at(0),
    typical_usd: (at(Math.floor(middle)) + at(Math.ceil(middle))) / 2,
    high_usd: at(sorted.length - 1),
    details: [`${which} of this routine that succeeded. Other inputs, or a change to it since, may cost more.`],
  };
}

function fromPrompts(calls: CountedCall[], provider: ProviderSettings | undefined): CostEstimate {
  const groups = new Map<string, CallCost & { name: string; count: Span }>();
  let [low, high, isAnyPriced] = [0, 0 as number | null, false];
  for (const call of calls) {
    const { agent, count } = call;
    const cost: CallCost =
      agent.kind === 'model'
        ? costOfCall(call, agent, provider)
        : { low: null, high: null, words: 'Its lead decides how many turns there are, so its cost is unknown.' };
    isAnyPriced ||= cost.low !== null;
    low += (cost.low ?? 0) * count.min;
    high = high === null || cost.high === null || count.max === null ? null : high + cost.high * count.max;
    // The call with the longest prompt speaks for its group.
    const group = groups.get(agent.name + cost.words);
    const largest = group && (group.promptTokens ?? 0) > (cost.promptTokens ?? 0) ? group : cost;
    groups.set(agent.name + cost.words, { ...largest, name: agent.name, count: plus(group?.count ?? NEVER, count) });
  }
  const details = [...groups.values()].map(describeGroup);
  if (!isAnyPriced) return { basis: 'unknown', low_usd: null, typical_usd: null, high_usd: null, details };
  const method =
    'From the size of the prompts, the turns and the prices. The least is one turn with a short reply, and the most is every turn with a full one.';
  return { basis: 'prompts', low_usd: low, typical_usd: null, high_usd: high, details: [method, ...details] };
}

function describeGroup({
  name,
  count,
  words,
  promptTokens,
  low,
  high,
}: CallCost & { name: string; count: Span }): string {
  const prompt = promptTokens ? `, with a prompt of about ${formatCount(promptTokens, 'token')}` : '';
  const each =
    low === null
      ? ''
      : ` A call costs ${high === null ? `from ${dollars(low)}` : `${dollars(low)} to ${dollars(high)}`}.`;
  return `${name}: ${callsInWords(count)}${prompt}. ${words}${each}`;
}

function costOfCall(
  { knowledge, inputs }: CountedCall,
  agent: ModelAgent,
  given: ProviderSettings | undefined,
): CallCost {
  const { unknowns, snapshot, run } = knowledge;
  const context = { models: snapshot.models, provider: given ?? { apiKey: ANY_KEY }, secret: () => ANY_KEY };
  // With `model: auto`, the cheapest and the dearest.
  const [first, last] = [chooseModel(agent, context), chooseModel(agent, context, Number.POSITIVE_INFINITY)];
  if ('failure' in first || 'failure' in last) return { low: null, high: null, words: 'Its model is unknown.' };

  const hasTools = agent.tools.length > 0 || Boolean(agent.subagents?.length);
  const system = systemPromptOf(agent, hasTools, {
    ...context,
    workDir: run.engine.workDir,
    conceal: (value) => value,
  });
  const promptTokens = sizeOf([system, toolsOf(agent, []), agent.task?.text ?? '', taskOf(inputs)]);
  const low = costOf(first.profile, first.model, {
    input: promptTokens,
    output: Math.min(SHORT_REPLY, first.maxTokens),
  });
  if (low === null) {
    const words = `The price of ${first.model} is unknown. Give it under "prices" of its provider in routinely.yaml.`;
    return { low, high: null, words, promptTokens };
  }
  const turns = hasTools ? (agent.maxTurns ?? DEFAULT_MAX_TURNS.withTools) : 1;
  const models = first.model === last.model ? first.model : `${first.model} to ${last.model}`;
  const unread = unknowns.causesIn(inputs).filter((cause) => !isSecretCause(cause) && cause !== 'the run');
  const open = [
    ...(unread.length > 0 ? [`The prompt also holds ${unknowns.mark(unread)}.`] : []),
    ...(agent.subagents?.length ? ['What its subagents cost is unknown.'] : []),
  ];
  const words = [`${turns === 1 ? 'One turn' : `1 to ${turns} turns`} on ${models}.`, ...open].join(' ');
  return { low, high: open.length > 0 ? null : mostOf(last, promptTokens, turns), words, promptTokens };
}

/** After the first turn, what tools have read may fill the model's window. */
function mostOf(choice: ModelChoice, promptTokens: number, turns: number): number | null {
  const first = mostItMayCost(choice, promptTokens, choice.maxTokens);
  const later = mostItMayCost(choice, choice.contextTokens - choice.maxTokens, choice.maxTokens);
  return first === null || later === null ? null : first + later * (turns - 1);
}

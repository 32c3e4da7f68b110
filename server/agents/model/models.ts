import type { Usage as ReportedUsage } from '@anthropic-ai/sdk/resources/messages';
import { contextTokensOf, defaultMaxTokens, ladderOf, supportsOf } from '@/lib/providers/models';
import type { Supports } from '@/lib/providers/presets';
import { costOf } from '@/lib/providers/prices';
import type { ProviderProfile } from '@/lib/providers/profile';
import type { ModelAgent } from '@/lib/routine/model';
import type { Failure } from '@/lib/run/failure';
import type { Usage } from '@/lib/run/usage';
import type { CallContext } from '@/server/engine/agent';
import { type Endpoint, findProvider } from '@/server/platform/provider';

export interface ModelChoice {
  endpoint: Endpoint;
  profile: ProviderProfile;
  model: string;
  /** `model: auto` has a dearer model on the next rung. */
  canMoveUp: boolean;
  contextTokens: number;
  maxTokens: number;
  supports: Supports;
}

/** `rung` counts from the cheapest model of `model: auto`. Past the last one, and for any other agent, it changes nothing. */
export function chooseModel(
  agent: Pick<ModelAgent, 'model' | 'provider' | 'maxTokens'>,
  context: Pick<CallContext, 'models' | 'provider' | 'secret'>,
  rung = 0,
): ModelChoice | { failure: Failure } {
  const { models, provider: environment, secret } = context;
  const provider = findProvider(agent.provider, { ...models, environment, secret });
  if ('problem' in provider) return refusal(provider.problem);

  const { profile, endpoint } = provider;
  const ladder = ladderOf(profile, agent.model === 'inherit' ? provider.model : (agent.model ?? provider.model));
  const model = ladder[rung] ?? ladder.at(-1);
  if (!model) return refusal('This provider has no usual model. Set ANTHROPIC_MODEL, or "model" on the agent.');
  return {
    endpoint,
    profile,
    model,
    canMoveUp: rung < ladder.length - 1,
    contextTokens: contextTokensOf(profile, model),
    maxTokens: agent.maxTokens ?? defaultMaxTokens(profile, model),
    supports: supportsOf(profile, model),
  };
}

function refusal(message: string): { failure: Failure } {
  return { failure: { type: 'auth.missing_key', message, effect: 'none' } };
}

/** The price is that of the model that answered: a compatible endpoint may serve another than was asked for. */
export function usageOf(choice: ModelChoice, answeredModel: string, reported: Partial<ReportedUsage>): Usage {
  const model = answeredModel || choice.model;
  // The provider's three counts of input do not overlap.
  const inputTokens = reported.input_tokens ?? 0;
  const cacheReadTokens = reported.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = reported.cache_creation_input_tokens ?? 0;
  const outputTokens = reported.output_tokens ?? 0;
  const forAnHour = reported.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const costUsd = costOf(choice.profile, model, {
    input: inputTokens,
    output: outputTokens,
    cacheRead: cacheReadTokens,
    cacheWrite: cacheWriteTokens - forAnHour,
    cacheWriteForAnHour: forAnHour,
  });
  return { model, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd };
}

/** The cost of a turn that fills its reply and finds nothing in the cache. Null where the price is unknown. */
export function mostItMayCost(choice: ModelChoice, inputTokens: number, maxTokens: number): number | null {
  const input = choice.supports.caching ? { cacheWrite: inputTokens } : { input: inputTokens };
  return costOf(choice.profile, choice.model, { ...input, output: maxTokens });
}

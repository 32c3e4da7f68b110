import type { Json } from '@/lib/json';
import type { CallContext, Effect, EffectOptions, EffectResult } from '@/server/engine/agent';

/** `context.once` for values that are JSON in all but their declared types, their getters and their undefined fields. */
export async function stored<Value>(
  context: CallContext,
  key: string,
  effect: (...grant: Parameters<Effect>) => Promise<Omit<EffectResult, 'value'> & { value: Value }>,
  options?: EffectOptions,
): Promise<Value> {
  const keep: Effect = async (grant) => {
    const result = await effect(grant);
    return { ...result, value: JSON.parse(JSON.stringify(result.value)) as Json };
  };
  return (await context.once(key, keep, options)) as Value;
}

import { shelveRun } from './runs';
import { memoryShelf } from './shelves';

export const usageOf = (costUsd, tokens = 100) => ({
  model: 'test',
  inputTokens: tokens,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  costUsd,
});

/** A run in which `script(context, inputs)` stands in for the model agent `worker`. Its value is the output. */
export async function scriptedRun(yaml, script, { canPark = true, ...options } = {}) {
  const text = `agents: [{ name: worker, input_schema: { type: object }, output_schema: {} }]\n${yaml}`;
  const run = await shelveRun((stored) => memoryShelf(stored, { canPark }), text, {
    env: { ANTHROPIC_API_KEY: 'never used' },
    ...options,
  });
  const { findAgent } = run.engine;
  const scripted = {
    safety: () => 'repeatable',
    async call({ inputs }, context) {
      const value = await script(context, inputs);
      return value?.failure ? value : { output: value ?? null };
    },
  };
  run.engine.findAgent = (definition) => (definition.kind === 'model' ? scripted : findAgent(definition));
  return run;
}

/** Effects that note their key in `done` each time that they really run. */
export function deeds() {
  const done = [];
  const effect = (key, result) => async () => {
    done.push(key);
    return { value: key, ...result };
  };
  return {
    done,
    turn: (context, key, result = {}) => context.once(key, effect(key, { usage: usageOf(0.01), ...result })),
    write: (context, key) => context.once(key, effect(key), { unsafe: `Bash: ${key}`, ifCutOff: 'cut off' }),
  };
}

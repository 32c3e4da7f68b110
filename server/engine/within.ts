import type { CallContext } from './agent';

/** A view of `context` whose keys all start with `prefix/`. */
export function within(context: CallContext, prefix: string): CallContext {
  const under = (key: string): string => `${prefix}/${key}`;
  return {
    ...context,
    signal: context.signal,
    once: (key, effect, options) => context.once(under(key), effect, options),
    recorded: (key) => context.recorded(under(key)),
    ask: (key, question) => context.ask(under(key), question),
    within: (inner) => within(context, under(inner)),
    call: (key, agent, inputs) => context.call(under(key), agent, inputs),
  };
}

import type { LogStream } from '@/lib/run/log';
import type { CallContext } from '@/server/engine/agent';

/** A context that logs whole lines under a name, so that conversations which run together stay readable. */
export function speakingAs(name: string, context: CallContext): CallContext {
  const unfinished: Partial<Record<LogStream, string>> = {};
  const log: CallContext['log'] = (stream, text) => {
    const lines = context.conceal((unfinished[stream] ?? '') + text).split('\n');
    unfinished[stream] = lines.pop();
    return lines.length > 0 ? context.log(stream, lines.map((line) => `${name}: ${line}\n`).join('')) : undefined;
  };
  const speaking = (inner: CallContext): CallContext => ({
    ...inner,
    signal: inner.signal,
    log,
    within: (prefix) => speaking(inner.within(prefix)),
  });
  return speaking(context);
}

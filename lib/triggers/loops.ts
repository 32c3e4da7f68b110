import { MAX_CHAIN, type TriggerSource } from './trigger';

/** What a routine listens to, and what it does that others can hear. */
export interface Wiring {
  triggers: TriggerSource[];
  /** The events that it names outright. */
  emits: string[];
  /** The agents that its steps call, routines among them. */
  calls: string[];
}

export function describeLoop(way: string[]): string {
  return `This trigger can start a loop: ${way.join(' → ')}. Unless an "if" ends it, it is cut off after ${MAX_CHAIN} triggers in a row.`;
}

function sets(name: string, { emits }: Wiring, trigger: TriggerSource): boolean {
  return trigger.type === 'event' ? emits.includes(trigger.name) : trigger.type === 'routine' && trigger.name === name;
}

/** The shortest way from a run of `start` back to that trigger of its own, as the routines on it. */
export function loopThrough(
  start: string,
  trigger: TriggerSource,
  routines: ReadonlyMap<string, Wiring>,
): string[] | undefined {
  const listeners = [...routines].filter(([, { triggers }]) => triggers.length > 0);
  const ways = new Map([[start, [start]]]);
  for (const [name, way] of ways) {
    const wiring = routines.get(name);
    if (!wiring) continue;
    if (sets(name, wiring, trigger)) return [...way, start];
    const started = listeners.filter(([, { triggers }]) => triggers.some((other) => sets(name, wiring, other)));
    for (const next of [...wiring.calls, ...started.map(([listener]) => listener)]) {
      if (!ways.has(next)) ways.set(next, [...way, next]);
    }
  }
  return undefined;
}

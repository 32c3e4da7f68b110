import type { JsonObject } from '@/lib/json';
import { messageOf, outageIn } from './errors';

export type LogLevel = 'info' | 'warn' | 'error';

const REPEAT_AFTER_MS = 30_000;
const lastSaid = new Map<string, { text: string; at: number }>();
let isJson = false;

/** From now on, all that this process logs is one JSON object to a line, on standard output. */
export function logAsJson(): void {
  isJson = true;
}

/** What only a log collector wants. */
export function logRecord(level: LogLevel, message: string, fields: JsonObject = {}): void {
  if (isJson) console.log(JSON.stringify({ time: new Date().toISOString(), level, message, ...fields }));
}

export function say(level: LogLevel, message: string): void {
  if (isJson) logRecord(level, message);
  else console.error(level === 'info' ? message : `warning: ${message}`);
}

/** Reports a fault that the process survives. An outage meets every timer each second, so repeats are dropped. */
export function warn(what: string, error: unknown): void {
  const outage = outageIn(error);
  const text = messageOf(outage ?? error);
  const subject = outage?.reason ?? what;
  const last = lastSaid.get(subject);
  if (last && (outage || last.text === text) && Date.now() - last.at < REPEAT_AFTER_MS) return;
  lastSaid.set(subject, { text, at: Date.now() });
  const stack = process.env.ROUTINELY_DEBUG && error instanceof Error ? error.stack : undefined;
  if (isJson) logRecord('error', what, { error: text, ...(stack && { stack }) });
  else console.error(`routinely: ${what}: ${text}${stack ? `\n${stack}` : ''}`);
}

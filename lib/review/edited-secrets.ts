import { type Json, type JsonObject, ownValue } from '@/lib/json';
import type { Problem } from '@/lib/routine/contract';
import type { AgentDefinition } from '@/lib/routine/model';
import { inputSyntax } from '@/lib/routine/step-inputs';
import { PLAIN } from '@/lib/template/command';

/** The references to secrets in a value's texts and keys. */
export function secretReferencesIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return value.match(/«secret:[^»]*»/g) ?? [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flat().flatMap(secretReferencesIn);
}

const TIMING_INPUTS = ['timeout_seconds', 'delay_seconds', 'jitter'];

/**
 * For a run with production's secrets. Any other input can lead one astray: a command can send it, and a step that
 * holds none can change the address or the file that a later one uses.
 */
export function editBeyondTiming(before: JsonObject, after: JsonObject): Problem | undefined {
  const path = Object.keys({ ...before, ...after }).find(
    (name) =>
      !TIMING_INPUTS.includes(name) && JSON.stringify(ownValue(before, name)) !== JSON.stringify(ownValue(after, name)),
  );
  if (path === undefined) return undefined;
  const message = `This run holds production's secrets, which go only where its published version sends them, so "${path}" cannot be edited. Retry the step as it is, or publish a change to the routine and start a new run.`;
  return { path, message };
}

/** How an edit of a step's inputs would use a secret in a way that the step did not, if it would. */
export function misusedSecret(
  agent: AgentDefinition,
  before: JsonObject,
  after: JsonObject,
  reveal: (text: string) => string,
): Problem | undefined {
  for (const [path, value] of Object.entries(after)) {
    const old = ownValue(before, path);
    const held = new Set(secretReferencesIn(old));
    const foreign = secretReferencesIn(value).find((reference) => !held.has(reference));
    if (foreign) {
      const message = `"${path}" did not hold ${foreign}. An edit can keep or drop a secret, but not add or move one. Change the routine instead.`;
      return { path, message };
    }
    const syntax = inputSyntax(agent, path);
    const loosened = syntax === 'command' && loosenedInCommand(String(old), String(value), reveal);
    if (loosened) {
      const message = `The line that holds ${loosened} must stay as it is, or the shell could read the secret as code. Use its variable instead.`;
      return { path, message };
    }
    const [from, to] = syntax === 'url' ? [old, value].map((url) => URL.parse(reveal(String(url)))?.origin) : [];
    if (from !== to && secretReferencesIn(after).length > 0) {
      const message = `The inputs hold a secret, so "${path}" cannot lead to another server. Change the routine instead.`;
      return { path, message };
    }
  }
  return undefined;
}

/** A value that is not a plain word was rendered into a line that quotes it, and is text only there. */
function loosenedInCommand(before: string, after: string, reveal: (text: string) => string): string | undefined {
  const lines = new Set(before.split(/\r?\n/));
  const changed = after.split(/\r?\n/).filter((line) => !lines.has(line));
  return secretReferencesIn(changed).find((reference) => !PLAIN.test(reveal(reference)));
}

import { DAY_SECONDS, readSeconds } from '@/lib/duration';
import { isJsonObject, type Json, type JsonObject, textOf } from '@/lib/json';
import type { JsonSchema, Routine, Step } from '@/lib/routine/model';

const MAX_EXPIRY_DAYS = 365;

export const EXPIRY_NEEDS = `"expires" needs a duration above zero and up to ${MAX_EXPIRY_DAYS} days, such as 90s, 5m, 2h or 3d.`;

export const APPROVERS_NEEDED =
  '"approvers" names nobody. Give names, e-mail addresses or groups, or remove it to let any operator approve.';

/** The built-ins' names are reserved, so the name is enough. */
export function isApproval(step: Pick<Step, 'agent'>): boolean {
  return step.agent === 'approval';
}

/** The step is an approval, or calls a routine with one. An `agent` that is a template may name any agent. */
export function holdsApproval({ agents }: Routine, step: Pick<Step, 'agent'>): boolean {
  const called = Object.hasOwn(agents, step.agent) ? [agents[step.agent]] : Object.values(agents);
  return isApproval(step) || called.some((agent) => agent?.kind === 'routine' && agent.hasApproval);
}

/** What an approval's inputs ask of a person. */
export function questionOf({ title, details, form }: JsonObject): {
  title: string;
  details: Json;
  form: JsonSchema | null;
} {
  return { title: textOf(title ?? ''), details: details ?? null, form: isJsonObject(form) ? form : null };
}

/** A text is one name, or several with commas between them. They are compared without regard to case. */
export function approversIn(approvers: Json | undefined): string[] {
  const entries = [approvers ?? []].flat().flatMap((entry) => textOf(entry).split(','));
  return [...new Set(entries.map((entry) => entry.normalize('NFKC').trim().toLowerCase()))].filter(Boolean);
}

/** Nothing where `expires` is not a duration that an approval can have. */
export function expirySeconds(expires: Json): number | undefined {
  const seconds = readSeconds(textOf(expires));
  return seconds !== undefined && seconds <= MAX_EXPIRY_DAYS * DAY_SECONDS ? seconds : undefined;
}

import { isBeyondAllowed } from '@/lib/heal/record';
import type { DecisionAction } from '@/lib/review/decision';
import type { ReviewKind } from '@/lib/review/review';
import { hasRole } from '@/lib/roles';
import type { StepState } from '@/lib/run/state';
import type { Actor } from '../app';

/** Editing inputs can run any command, as can a model's patch, and accepting a suggestion saves a routine: all are an author's work. */
export function lackOfRole(
  { role }: Actor,
  action: DecisionAction,
  kind?: ReviewKind,
  step?: StepState,
): string | undefined {
  const heal = step?.attempts.at(-1)?.heal;
  const isAuthoring = kind === 'suggestion' || (heal !== undefined && isBeyondAllowed(heal));
  const needed = action === 'edit' || (action === 'accept' && isAuthoring) ? 'author' : 'operator';
  return hasRole(role, needed) ? undefined : `This needs the role "${needed}", and you have "${role}".`;
}

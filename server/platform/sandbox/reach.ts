import { isWithin } from '../real-path';
import type { SandboxPolicy } from './policy';
import { REPLACED } from './system';

/** Whether a command under an exact policy could read or write the host's file at a path that has no links. */
export function reaches(policy: SandboxPolicy, kind: 'read' | 'write', path: string): boolean {
  const nearest = (places: string[]): number =>
    Math.max(0, ...places.filter((place) => isWithin(place, path)).map(({ length }) => length));
  const [hidden, writable] = [nearest([...policy.hidden, ...REPLACED]), nearest(policy.writable)];
  if (kind === 'write') return writable > Math.max(hidden, nearest(policy.readOnly));
  return hidden === 0 || Math.max(writable, nearest(policy.unhidden ?? [])) > hidden;
}

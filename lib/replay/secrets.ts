import type { Json } from '@/lib/json';

/** Whether stored data has a reference in the place of a secret. */
export function holdsSecret(value: Json | undefined): boolean {
  return value !== undefined && JSON.stringify(value).includes('«secret:');
}

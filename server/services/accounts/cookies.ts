import type { Key } from '@/server/platform/secrets/key';

/** Set by the sign-in routes, whatever the client sent under that name. */
export const ADDRESS_HEADER = 'x-routinely-address';

/** Cookies ignore the port, so two projects on one machine would sign each other out. */
export function cookiePrefix(key: Key): string {
  return `routinely-${key.fingerprint.slice(0, 8)}`;
}

import { z } from 'zod';
import { DAY_SECONDS, readSeconds } from '@/lib/duration';
import { PASSWORD_LENGTH } from '@/lib/passwords';
import { ROLES } from '@/lib/roles';
import { name } from './inputs';

export const role = z.enum(ROLES);
export const names = z.array(name).max(200);

export const email = z
  .string()
  .trim()
  .max(254)
  .pipe(z.email('must be an e-mail address, such as name@example.com'))
  .transform((text) => text.toLowerCase());

export const displayName = z
  .string()
  .trim()
  .max(100)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must be one line of text');

export const newPassword = z
  .string()
  .min(PASSWORD_LENGTH.min, `needs at least ${PASSWORD_LENGTH.min} characters`)
  .max(PASSWORD_LENGTH.max, `may have at most ${PASSWORD_LENGTH.max} characters`);

/** A duration of the language, as seconds. */
export function lifetime(maxDays: number) {
  return z
    .string()
    .transform((text) => readSeconds(text) ?? 0)
    .refine(
      (seconds) => seconds > 0 && seconds <= maxDays * DAY_SECONDS,
      `must be a time such as 12h or 7d, up to ${maxDays}d`,
    );
}

export const tokenLifetime = lifetime(3650).optional();

import { z } from 'zod';
import { ENVIRONMENTS } from '@/lib/environments';
import { isJsonObject, type JsonObject } from '@/lib/json';
import { MAX_SEARCH_LENGTH } from '@/lib/run/filter';
import { isTimeZone } from '@/lib/time-zone';

/** Text that reaches a query. Postgres refuses these, and one bad row would fail the others in its batch. */
export const name = z
  .string()
  .min(1)
  .max(255)
  .regex(/^[^\0]*$/, 'must not hold U+0000')
  .refine((text) => text.isWellFormed(), 'must not hold half of a surrogate pair');

export const environment = z.enum(ENVIRONMENTS);

export const searchText = name.max(MAX_SEARCH_LENGTH);

const date = z.iso
  .date('must be a date such as 2030-01-31')
  .refine((text) => text >= '2020' && text < '2100', 'must be in the years 2020 to 2099');

/** Local dates, both included. The object that takes them checks `inOrder`. */
export const days = {
  time_zone: z.string().refine(isTimeZone, 'must be a time zone such as Asia/Kolkata').default('UTC'),
  from: date.optional(),
  to: date.optional(),
};

export const inOrder = z.refine<{ from?: string; to?: string }>(({ from, to }) => !from || !to || from <= to, {
  path: ['to'],
  message: 'must not be before "from"',
});

export const position = z
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1);

/** It came as JSON, and the routine's contract checks what is inside. */
export const jsonObject = z.custom<JsonObject>(isJsonObject, 'must be an object').meta({ type: 'object' });

/** `true` or `false` in an address. */
export const flag = z.stringbool().meta({ type: 'boolean' });

/** A saved text in the place of the live one. */
export const savedVersion = z.object({ name, version: position });

const routineText = z.object({ file: name, source: z.string() });

/** A routine that is not in the project. */
export const adHocRoutine = z.union([
  routineText,
  z.object({
    promptFor: z.object({
      agent: name.optional(),
      command: name.optional(),
      allowedTools: z.array(z.string()).optional(),
    }),
  }),
]);

const optionalText = z.string().optional();

/** What a caller brings to a run. */
export const credentials = {
  secrets: z.record(z.string(), z.string()).optional(),
  provider: z
    .object({ apiKey: optionalText, authToken: optionalText, baseUrl: optionalText, model: optionalText })
    .optional(),
};

import { z } from 'zod';
import { isJsonObject, type JsonObject } from '@/lib/json';

/** Text that reaches a query. Postgres refuses these, and one bad row would fail the others in its batch. */
export const name = z
  .string()
  .min(1)
  .max(255)
  .regex(/^[^\0]*$/, 'must not hold U+0000')
  .refine((text) => text.isWellFormed(), 'must not hold half of a surrogate pair');

export const position = z
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1);

/** It came as JSON, and the routine's contract checks what is inside. */
export const jsonObject = z.custom<JsonObject>(isJsonObject, 'must be an object');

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

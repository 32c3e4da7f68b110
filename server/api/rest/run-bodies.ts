import { z } from 'zod';
import { environment, jsonObject, name } from '../routers/inputs';

// Strict, so that a misspelt "input" or "wiat" is an error and not a run with the defaults.
export const startBody = z.strictObject({
  inputs: jsonObject.optional().describe("The routine's inputs."),
  environment: environment.optional(),
  wait: z.boolean().optional().describe('Answer once the run has ended or is parked, and not at once.'),
});
export const resumeBody = z.strictObject({
  from: z.array(name).optional().describe('Steps to run again, with those after them.'),
});

export const planBody = startBody.omit({ wait: true });

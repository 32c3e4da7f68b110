import type { JsonObject } from '@/lib/json';
import type { Decision } from '@/lib/review/decision';
import { describeClosing, type ReviewDetail } from '@/lib/review/review';
import { ENGINE_INPUTS } from '@/lib/routine/engine-inputs';
import type { JsonSchema } from '@/lib/routine/model';
import { propertiesOf } from '@/lib/routine/schema';
import { messageOf, UserError } from '@/server/platform/errors';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { attend, presentOf, topOf } from '../follow';
import type { ProgressOptions } from '../progress';
import { callerCredentials, callerEnvironment, readInputsFile, readJsonFile, readPair } from '../run-request';
import { printJson } from '../terminal';

type Options = CommonOptions & ProgressOptions & { comment?: string; hash?: string; wait?: boolean; envFile?: string };
type Fields = { input?: string[]; inputs?: string };

export function approve(id: string, options: Options & Fields & { again?: boolean }): Promise<number> {
  return decide(id, options, async ({ review, case: found }) => {
    const values = await fieldsOf(options, found?.approval?.form);
    if (review && ['approval', 'tool', 'budget', 'publish'].includes(review.kind)) return { action: 'approve', values };
    if (values)
      throw new UserError('invalid', 'Only an approval or a budget takes values. To edit inputs, use "reviews retry".');
    if (found?.may_have_taken_effect && !options.again && !review?.closed) {
      throw new UserError(
        'conflict',
        [
          `${found.pause ? 'A call of step' : 'Step'} "${found.step}" was cut off and may have taken effect, so approving could do its work twice. Check that first.`,
          `If it did not: routinely reviews approve ${id} --again`,
          `If it did: routinely reviews ${found.pause ? `skip ${id}` : `supply ${id} --output JSON`}`,
        ].join('\n'),
      );
    }
    return { action: review?.kind === 'failure' ? 'retry' : 'accept' };
  });
}

export async function reject(id: string, options: Options): Promise<number> {
  await decide(id, options, ({ review }) => ({ action: review?.kind === 'failure' ? 'fail' : 'reject' }));
  // As with `cancel`, a run that ends badly is what was asked for.
  return EXIT.succeeded;
}

export function retry(id: string, options: Options & Fields): Promise<number> {
  return decide(id, options, async ({ case: found }) => {
    const changed = await fieldsOf(options, found?.agent.input_schema);
    if (!changed) return { action: 'retry' };
    const kept = Object.entries({ ...found?.inputs, ...changed }).filter(([name]) => changed[name] !== null);
    return { action: 'edit', inputs: Object.fromEntries(kept) };
  });
}

export function supply(id: string, options: Options & { output?: string; outputFile?: string }): Promise<number> {
  return decide(id, options, async () => {
    if (options.outputFile) return { action: 'supply', output: await readJsonFile(options.outputFile) };
    if (options.output === undefined) throw new UserError('invalid', 'Give --output JSON, or --output-file FILE.');
    try {
      return { action: 'supply', output: JSON.parse(options.output) };
    } catch (error) {
      throw new UserError('invalid', `--output is not JSON: ${messageOf(error)}`);
    }
  });
}

export function skip(id: string, options: Options): Promise<number> {
  return decide(id, options, () => ({ action: 'skip' }));
}

async function fieldsOf(
  { input = [], inputs }: Fields,
  schema: JsonSchema | null | undefined,
): Promise<JsonObject | undefined> {
  if (input.length === 0 && !inputs) return undefined;
  const schemas = { ...ENGINE_INPUTS, ...Object.fromEntries(propertiesOf(schema ?? undefined)) };
  const typed = input.map((pair) => readPair(schemas, pair));
  return { ...(inputs && (await readInputsFile(inputs))), ...Object.fromEntries(typed) };
}

/** Takes the decision, and stays with the run as `resume` does: with no server, this command is what drives it. */
async function decide(
  id: string,
  options: Options,
  choose: (detail: ReviewDetail) => Decision | Promise<Decision>,
): Promise<number> {
  const env = await callerEnvironment(options);
  return withClient({ ...options, runsSteps: true }, async (client) => {
    const detail = await client.reviews.get.query({ id });
    const decision = await choose(detail);
    const run = detail.review?.run;
    const present = run ? await presentOf(client, run) : undefined;
    const top = run && present && (await topOf(client, run, present));
    const credentials = present && decision.action === 'retry' && callerCredentials(present.state.routine, env, {});
    const [result] = await client.reviews.decide.mutate({
      ids: [id],
      decision,
      comment: options.comment,
      // An edit is made up from this very detail, so it is bound to that in any case.
      hash: options.hash ?? (decision.action === 'edit' ? (detail.hash ?? undefined) : undefined),
      ...credentials,
    });
    if (result?.ok === false) throw new UserError(result.code, result.message, result.problems);
    const needed = result?.approvals_needed;
    if (needed) console.error(`Your approval is counted. It needs ${needed} more.`);
    if (top) return attend(client, ...top, options);

    const { review } = await client.reviews.get.query({ id });
    if (options.json) printJson(review);
    else if (review?.closed) {
      console.log(
        `The ${review.kind === 'publish' ? 'publish request' : 'suggestion'} was ${describeClosing({ outcome: decision.action })}.`,
      );
    }
    return EXIT.succeeded;
  });
}

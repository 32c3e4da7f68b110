import { api, client, queryClient } from '@/components/api/client';
import { type Decision, type DecisionResult, MAX_BULK } from '@/lib/review/decision';
import type { ReviewDetail } from '@/lib/review/review';

interface Answer {
  decision: Decision;
  comment: string | undefined;
}

export async function decideOne(
  { review, case: stepCase, hash }: ReviewDetail,
  answer: Answer,
): Promise<DecisionResult> {
  const target =
    stepCase && !review
      ? { run: stepCase.run, step: stepCase.step, seen: stepCase.seen }
      : { ids: review ? [review.id] : [] };
  const [result] = await send({ ...target, hash: hash ?? undefined }, answer);
  if (!result) throw new Error('The server gave no answer to the decision. Reload the page to see how it stands.');
  return result;
}

export async function decideMany(ids: string[], answer: Answer): Promise<DecisionResult[]> {
  const results: DecisionResult[] = [];
  for (let first = 0; first < ids.length; first += MAX_BULK) {
    results.push(...(await send({ ids: ids.slice(first, first + MAX_BULK) }, answer)));
  }
  return results;
}

/** Answers once the page shows what was decided, so that the next key acts on the present. */
async function send(
  target: ({ ids: string[] } | { run: string; step: string; seen: number }) & { hash?: string },
  answer: Answer,
): Promise<DecisionResult[]> {
  const results = await client.reviews.decide.mutate({ ...target, ...answer });
  await queryClient.invalidateQueries({ queryKey: api.reviews.pathKey() });
  return results;
}

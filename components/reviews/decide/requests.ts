import { api, client, queryClient } from '@/components/api/client';
import { inParts } from '@/lib/collections';
import { type Decision, type DecisionResult, MAX_BULK, MAX_HASHES } from '@/lib/review/decision';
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

type Hashes = Record<string, string>;

export async function readHashes(ids: string[]): Promise<Hashes> {
  const hashes: Hashes = {};
  for (const some of inParts(ids, MAX_HASHES)) Object.assign(hashes, await client.reviews.hashes.query({ ids: some }));
  return hashes;
}

export async function decideMany(hashes: Hashes, answer: Answer): Promise<DecisionResult[]> {
  const results: DecisionResult[] = [];
  for (const some of inParts(Object.entries(hashes), MAX_BULK)) {
    results.push(...(await send({ ids: some.map(([id]) => id), hashes: Object.fromEntries(some) }, answer)));
  }
  return results;
}

/** Answers once the page shows what was decided, so that the next key acts on the present. */
async function send(
  target: ({ ids: string[]; hashes?: Hashes } | { run: string; step: string; seen: number }) & { hash?: string },
  answer: Answer,
): Promise<DecisionResult[]> {
  const results = await client.reviews.decide.mutate({ ...target, ...answer });
  await queryClient.invalidateQueries({ queryKey: api.reviews.pathKey() });
  return results;
}

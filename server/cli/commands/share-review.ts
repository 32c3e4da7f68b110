import type { ReviewSummary } from '@/lib/review/review';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { printJson } from '../terminal';

export async function assign(id: string, person: string | undefined, options: CommonOptions): Promise<number> {
  return tell(await withClient(options, (client) => client.reviews.assign.mutate({ id, to: person ?? null })), options);
}

export async function claim(id: string, options: CommonOptions): Promise<number> {
  return tell(await withClient(options, (client) => client.reviews.claim.mutate({ id })), options);
}

export async function comment(id: string, text: string, options: CommonOptions): Promise<number> {
  const added = await withClient(options, (client) => client.comments.add.mutate({ kind: 'review', id, text }));
  if (options.json) printJson(added);
  else console.log(`Commented on review ${id}.`);
  return EXIT.succeeded;
}

function tell(review: ReviewSummary, { json }: CommonOptions): number {
  if (json) printJson(review);
  else console.log(`Review ${review.id} is assigned to ${review.assignee ?? 'nobody'}.`);
  return EXIT.succeeded;
}

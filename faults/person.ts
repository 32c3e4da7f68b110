import type { Decision } from '@/lib/review/decision';
import { repeat } from '@/server/platform/repeat';
import type { Client } from './client';
import type { Effect } from './evidence';
import type { Project } from './project';

interface OpenReview {
  id: string;
  kind: string;
  run: string;
  step: string;
  error_type: string | null;
}

export interface Person {
  /** The reviews on which a retry was ordered. */
  retried: string[];
  stop(): Promise<void>;
}

/** Approves what asks, and does with a cut-off step what the manual says: looks whether it took effect. */
export function startPerson(client: Client, project: Project): Person {
  const retried: string[] = [];
  const deciding = new Set<string>();

  function decisionOn({ id, kind, run, step, error_type }: OpenReview, effects: Effect[]): Decision | undefined {
    if (kind === 'approval') return { action: 'approve' };
    if (error_type !== 'outcome.unknown') return undefined;
    const receipt = effects.find((effect) => effect.run === run && effect.step === step)?.receipt;
    if (receipt === undefined) {
      retried.push(id);
      return { action: 'retry' };
    }
    if (receipt.startsWith('shell')) return { action: 'supply', output: { exit_code: 0, stdout: receipt, stderr: '' } };
    return { action: 'supply', output: { status: 200, headers: {}, body: receipt } };
  }

  const { stop } = repeat('decide reviews', 500, async () => {
    const open = await client.tryOnce<{ items?: OpenReview[] }>('GET', '/reviews?state=open&limit=200');
    const effects = project.effects();
    for (const review of open?.body.items ?? []) {
      const decision = deciding.has(review.id) ? undefined : decisionOn(review, effects);
      if (!decision) continue;
      deciding.add(review.id);
      void client.tryOnce('POST', `/reviews/${review.id}/decide`, decision).then(() => deciding.delete(review.id));
    }
  });
  return { retried, stop };
}

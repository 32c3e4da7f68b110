import type { RunReport } from '@/lib/run/report';
import type { Client } from './connect';
import { harmless } from './terminal';

const MAX_ASKED = 20;

/** By review, what to print in the place of a command to approve that this person would be refused. */
export async function barredGates(client: Client, { reviews }: RunReport): Promise<Map<string, string[]>> {
  const barred = new Map<string, string[]>();
  for (const { id } of reviews.filter(({ kind }) => kind === 'approval').slice(0, MAX_ASKED)) {
    const { choices, tally } = await client.reviews.get.query({ id });
    const refusal = choices.find(({ action }) => action === 'approve')?.refusal;
    if (!refusal || !tally) continue;
    const { impasse, awaited, approved_by, quorum } = tally;
    const who = awaited.length > 0 ? ` Can approve: ${awaited.join(', ')}` : '';
    const lines = impasse ? [impasse] : [refusal, `Approvals: ${approved_by.length} of ${quorum}.${who}`];
    barred.set(
      id,
      lines.map((line) => harmless(line)),
    );
  }
  return barred;
}

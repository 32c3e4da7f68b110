import type { Finding } from '@/lib/finding';
import type { Usage } from '@/lib/run/usage';

export const MAX_ROUNDS = 4;
export const MAX_WISHES = 20;
export const MAX_WISH_LENGTH = 10_000;

export interface RoundRequest {
  /** The routine as the round finds it. */
  text: string;
  /** What the person asked for, oldest first. The text already has all but the last. */
  wishes: string[];
  /** Present from the second round on, which only mends the first. */
  retry?: { fault?: string };
}

export interface Round {
  text: string;
  /** The model's own words on what it did. */
  summary: string;
  findings: Finding[];
  /** Why its edits could not be applied. */
  fault?: string;
  /** Why the model gave no edits. */
  failure?: string;
  usage: Usage[];
}

export type Draft = Pick<Round, 'text' | 'summary' | 'findings' | 'failure'>;

/** Sends the checker's errors back until none is left, the model has no more to offer, or the rounds are spent. */
export async function draftInRounds(
  first: Omit<RoundRequest, 'retry'>,
  play: (request: RoundRequest) => Promise<Round>,
): Promise<Draft> {
  let draft: Draft | undefined;
  let fault: string | undefined;
  for (let number = 1; ; number++) {
    const text = draft?.text ?? first.text;
    const round = await play({ ...first, text, retry: draft && { fault } });
    fault = round.fault;
    // The first change is the one that was asked for, and later ones only mend it.
    const summary = draft && text !== first.text ? draft.summary : round.summary;
    draft = { text: round.text, summary, findings: round.findings, failure: round.failure };
    const hasErrors = round.findings.some(({ severity }) => severity === 'error');
    if (round.failure || (!fault && (!hasErrors || round.text === text))) return draft;
    if (number === MAX_ROUNDS) {
      return round.text === first.text ? { ...draft, failure: "The model's edits did not fit the text." } : draft;
    }
  }
}

import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { client, leaveIfSignedOut, messageOf } from '@/components/api/client';
import { type Draft, draftInRounds, MAX_WISHES } from '@/lib/describe/rounds';
import { mergeTexts } from '@/lib/diff';
import type { Usage } from '@/lib/run/usage';
import { useDocument } from '../document/context';
import { useRoutineFile } from '../file/context';
import { firstWishes } from './address';

export interface Exchange {
  wish: string;
  summary: string;
}

interface State {
  /** What stands in the field. */
  typed: string;
  exchanges: Exchange[];
  /** `base` is the person's text at the time that the draft was asked for. */
  proposal?: Draft & { base: string };
  working?: { wish: string; round: number; errors: number };
  failure?: string;
  usage: Usage[];
}

export interface Describer extends State {
  type(text: string): void;
  ask(wish: string): void;
  /** Drops the proposal, and asks for all of it again on the text as it is now. */
  askAgain(): void;
  cancel(): void;
  accept(): void;
  discard(): void;
}

const EMPTY: State = { typed: '', exchanges: [], usage: [] };

/** Lives as long as the designer, so that closing the pane loses nothing. */
export function useDescriber(): Describer {
  const document = useDocument();
  const { name, file } = useRoutineFile();
  const [state, setState] = useState(EMPTY);
  const request = useRef<AbortController>(undefined);
  const change = (changes: Partial<State>): void => setState((old) => ({ ...old, ...changes }));
  const merged = (): string | undefined =>
    state.proposal && mergeTexts(state.proposal.base, document.getText(), state.proposal.text);

  async function draft(wish: string, exchanges: Exchange[], text: string): Promise<void> {
    request.current?.abort();
    request.current = new AbortController();
    const { signal } = request.current;
    const base = document.getText();
    const wishes = [...exchanges.map((exchange) => exchange.wish), wish].slice(-MAX_WISHES);
    const giveUp = (failure?: string): void =>
      setState((old) => ({ ...old, working: undefined, failure, typed: old.typed || wish }));
    let [round, errors] = [0, 0];
    change({ typed: '', failure: undefined });
    try {
      const result = await draftInRounds({ text, wishes }, async (next) => {
        change({ working: { wish, round: ++round, errors } });
        const played = await client.describe.round.mutate({ ...next, file }, { signal });
        errors = played.findings.filter(({ severity }) => severity === 'error').length;
        setState((old) => ({ ...old, usage: [...old.usage, ...played.usage] }));
        return played;
      });
      if (result.failure && result.text === text) return giveUp(result.failure);
      change({
        working: undefined,
        failure: result.failure,
        exchanges: [...exchanges, { wish, summary: result.summary }],
        proposal: result.text === base ? undefined : { ...result, base },
      });
    } catch (error) {
      leaveIfSignedOut(error);
      giveUp(signal.aborted ? undefined : messageOf(error as Error));
    }
  }

  function askAgain(...more: string[]): void {
    void draft([...state.exchanges.map(({ wish }) => wish), ...more].join('\n\n'), [], document.getText());
  }

  function ask(wish: string): void {
    const text = state.proposal ? merged() : document.getText();
    if (text === undefined) askAgain(wish);
    else void draft(wish, state.exchanges, text);
  }

  const askFirstWish = useEffectEvent(() => {
    const wish = firstWishes.get(name);
    if (firstWishes.delete(name) && wish) ask(wish);
  });
  useEffect(() => {
    askFirstWish();
    return () => request.current?.abort();
  }, []);

  return {
    ...state,
    type: (typed) => change({ typed }),
    ask,
    askAgain: () => askAgain(),
    cancel: () => request.current?.abort(),
    accept() {
      const text = merged();
      if (text === undefined) return;
      document.replaceText(text);
      setState({ ...EMPTY, typed: state.typed });
    },
    discard: () => setState({ ...EMPTY, typed: state.typed }),
  };
}

import { createContext, type ReactNode, use, useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import { client, messageOf } from '@/components/api/client';
import type { Json } from '@/lib/json';

// Large records arrive as references. Each is fetched when its turn scrolls into view.

type Fetcher = (hashes: string[]) => Promise<void>;

export const FetcherContext = createContext<Fetcher | undefined>(undefined);

export function useStoredValues(id: string): [ReadonlyMap<string, Json>, Fetcher] {
  const [fetched, setFetched] = useState<ReadonlyMap<string, Json>>(new Map());
  const fetchAll = useCallback(
    async (hashes: string[]) => {
      const entries = await Promise.all(
        hashes.map(async (hash): Promise<[string, Json]> => [hash, await client.runs.value.query({ id, hash })]),
      );
      setFetched((old) => new Map([...old, ...entries]));
    },
    [id],
  );
  return [fetched, fetchAll];
}

export function Missing({ hashes }: { hashes: string[] }): ReactNode {
  const fetchAll = use(FetcherContext);
  const element = useRef<HTMLParagraphElement>(null);
  const [error, setError] = useState<Error>();

  function load(): void {
    setError(undefined);
    fetchAll?.(hashes).catch(setError);
  }
  const onSeen = useEffectEvent(load);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      onSeen();
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [hashes.join()]);

  return (
    <p ref={element} className="py-1 text-faint text-xs">
      {error ? `${messageOf(error)} ` : 'Loading…'}
      {error && (
        <button type="button" className="text-accent hover:underline" onClick={load}>
          Try again
        </button>
      )}
    </p>
  );
}

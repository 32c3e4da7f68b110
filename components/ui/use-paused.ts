import { useEffect, useState } from 'react';

/** The text as it was when typing last paused. */
export function usePaused(text: string, pauseMs = 500): string {
  const [paused, setPaused] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(text), pauseMs);
    return () => clearTimeout(timer);
  }, [text, pauseMs]);
  return paused;
}

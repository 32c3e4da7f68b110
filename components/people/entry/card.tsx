import { type ReactNode, useState } from 'react';
import { buttonClass } from '@/components/ui/button';

export interface Methods {
  /** Whether anyone has a password. */
  password: boolean;
  sso?: { label: string; url: string };
}

export function ProviderLink({ sso, next = '/' }: { sso: Methods['sso']; next?: string }): ReactNode {
  if (!sso) return null;
  return (
    <a href={`${sso.url}?next=${encodeURIComponent(next)}`} className={buttonClass('secondary', 'h-8 w-full')}>
      Continue with {sso.label}
    </a>
  );
}

/** Calls a route under /api/auth, and throws the server's own words. */
export async function ask<Answer>(route: string, body?: object): Promise<Answer> {
  const request = body && { method: 'POST', body: JSON.stringify(body) };
  const answer = await fetch(`/api/auth/${route}`, request)
    .then((response) => response.json())
    .catch(() => ({ error: { message: 'The server did not answer. Try again in a moment.' } }));
  if (answer.error) throw new Error(answer.error.message);
  return answer;
}

/** Sends a form that signs someone in, and then leaves for `next`. */
export function useEntry(route: string, next: string) {
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  function send(body: object): void {
    setState({ isBusy: true });
    ask(route, body).then(
      () => location.replace(next),
      (error: Error) => setState({ error: error.message }),
    );
  }
  return { ...state, send };
}

'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { LoneCard } from '@/components/shell/lone-card';
import { Button } from '@/components/ui/button';
import { TextField } from '@/components/ui/labelled-fields';
import { Notice } from '@/components/ui/notice';
import { submitting } from '../form';
import { ask, type Methods, ProviderLink, useEntry } from './card';

const PROVIDER_FAILED = { title: 'Single sign-on did not work', text: "Try again. The server's output has the cause." };

/** By the code in the address, which is never shown: anyone can write it. */
const FAILURES = new Map(
  Object.entries({
    link: { title: 'That link did not work', text: 'It was used before, or it has expired. Each link signs in once.' },
    signup_disabled: { title: 'You are not invited', text: 'Ask an admin to invite your e-mail address.' },
    email_not_found: {
      title: 'Your address is not verified',
      text: 'Your identity provider did not vouch for your e-mail address. Verify it there, and try again.',
    },
    access_denied: { title: 'Sign-in was refused', text: 'You cancelled it, or your identity provider said no.' },
    provider_not_found: {
      title: 'The identity provider does not answer',
      text: 'Try again. If this lasts, an admin should check ROUTINELY_OIDC_ISSUER.',
    },
  }),
);

export function SignIn({ failure, next }: { failure: string | undefined; next: string }): ReactNode {
  const [methods, setMethods] = useState<Methods>();
  const entry = useEntry('password', next);
  useEffect(() => {
    ask<Methods>('methods').then(setMethods, () => setMethods({ password: true }));
  }, []);
  if (!methods) return null;

  const isAlone = !methods.password && !methods.sso;
  const shown = failure === undefined || entry.error ? undefined : (FAILURES.get(failure) ?? PROVIDER_FAILED);
  const linkNote = (
    <>
      Open the link that <code className="text-ink text-xs">routinely serve</code> printed in your terminal.
    </>
  );
  return (
    <LoneCard title="Sign in to Routinely" note={isAlone && linkNote}>
      {shown && (
        <Notice tone="bad" title={shown.title}>
          {shown.text}
        </Notice>
      )}
      <ProviderLink sso={methods.sso} next={next} />
      {methods.password && (
        <form
          className="space-y-3"
          onSubmit={submitting(({ text }) => entry.send({ login: text('login'), password: text('password') }))}
        >
          <TextField
            label="E-mail or name"
            name="login"
            autoComplete="username"
            autoCapitalize="none"
            required
            autoFocus
          />
          <TextField label="Password" name="password" type="password" autoComplete="current-password" required />
          {entry.error && <Notice tone="bad">{entry.error}</Notice>}
          <Button type="submit" variant="primary" busy={entry.isBusy} className="h-8 w-full">
            Sign in
          </Button>
          <p className="text-muted text-xs">Forgot your password? Ask an admin for a reset link.</p>
        </form>
      )}
      <div className="border-t pt-5">
        <p className="text-muted">
          {isAlone ? 'For a new link, run this' : 'The owner can also run this'} in the project's folder:
        </p>
        <pre className="mt-2 rounded-md border bg-sunken px-3 py-2 text-xs">
          <span className="select-none text-faint">$ </span>
          <span className="select-all">routinely sign-in</span>
        </pre>
      </div>
    </LoneCard>
  );
}

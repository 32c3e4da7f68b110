'use client';

import { type ReactNode, useEffect, useState } from 'react';
import type { Outputs } from '@/components/api/client';
import { LoneCard } from '@/components/shell/lone-card';
import { Button, buttonClass } from '@/components/ui/button';
import { TextField } from '@/components/ui/labelled-fields';
import { Notice } from '@/components/ui/notice';
import { NewPasswordField, submitting } from '../form';
import { ask, type Methods, ProviderLink, useEntry } from './card';

type Link = Outputs['people']['links'][number];

/** Where an invitation or a reset link leads. Nothing changes until the form is sent. */
export function Join(): ReactNode {
  const [found, setFound] = useState<{ token: string; link: Link; methods: Methods } | Error>();
  const entry = useEntry('link/accept', '/');
  useEffect(() => {
    function read(): void {
      const token = location.hash.slice(1);
      Promise.all([ask<Link>('link/read', { token }), ask<Methods>('methods')]).then(
        ([link, methods]) => setFound({ token, link, methods }),
        setFound,
      );
    }
    read();
    addEventListener('hashchange', read);
    return () => removeEventListener('hashchange', read);
  }, []);

  if (!found) return null;
  if (found instanceof Error) {
    return (
      <LoneCard title="That link did not work" note={found.message}>
        <a href="/sign-in" className={buttonClass('secondary', 'h-8 w-full')}>
          Go to sign-in
        </a>
      </LoneCard>
    );
  }

  const { token, link, methods } = found;
  const isNew = link.kind === 'invitation';
  const note = isNew
    ? `${link.created_by} invited ${link.email}, with the role ${link.role}.`
    : 'This signs you out everywhere else.';
  return (
    <LoneCard title={isNew ? 'Join Routinely' : 'Set a new password'} note={note}>
      {isNew && <ProviderLink sso={methods.sso} />}
      <form
        className="space-y-3"
        onSubmit={submitting(({ text }) =>
          entry.send({ token, password: text('password'), displayName: text('full') }),
        )}
      >
        <TextField label="You sign in as" value={link.name} autoComplete="username" readOnly />
        {isNew && <TextField label="Full name" name="full" autoComplete="name" maxLength={100} />}
        <NewPasswordField label="Password" />
        {entry.error && <Notice tone="bad">{entry.error}</Notice>}
        <Button type="submit" variant="primary" busy={entry.isBusy} className="h-8 w-full">
          {isNew ? 'Join' : 'Set the password'}
        </Button>
      </form>
    </LoneCard>
  );
}

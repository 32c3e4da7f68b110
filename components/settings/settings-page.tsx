'use client';

import type { ReactNode } from 'react';
import { useCan } from '@/components/api/use-can';
import { Checkup } from './checkup';
import { Providers } from './providers';
import { Retention } from './retention';
import { Sandbox } from './sandbox';
import { Trust } from './trust';

export function SettingsPage(): ReactNode {
  const [isAuthor, isAdmin] = [useCan('author'), useCan('admin')];
  return (
    <>
      <Providers isAdmin={isAdmin} />
      {isAuthor && <Trust isAdmin={isAdmin} />}
      <Sandbox isAdmin={isAdmin} />
      <Retention isAdmin={isAdmin} />
      <Checkup />
    </>
  );
}

'use client';

import type { ReactNode } from 'react';
import { useHasRole } from '@/components/reviews/use-role';
import { PageHeader } from '@/components/shell/page-header';
import { Checkup } from './checkup';
import { Providers } from './providers';
import { Trust } from './trust';

export function SettingsPage(): ReactNode {
  const [isAuthor, isAdmin] = [useHasRole('author'), useHasRole('admin')];
  return (
    <>
      <PageHeader title="Settings" />
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-4xl flex-col gap-8 p-4 md:py-8">
          <Providers isAdmin={isAdmin} />
          {isAuthor && <Trust isAdmin={isAdmin} />}
          <Checkup />
        </div>
      </div>
    </>
  );
}

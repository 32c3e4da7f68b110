import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { LoneCard } from '@/components/shell/lone-card';
import { buttonClass } from '@/components/ui/button';

export const metadata: Metadata = { title: 'No such page' };

export default function NotFoundPage(): ReactNode {
  return (
    <LoneCard title="There is no such page" note="Check the address for a typing mistake.">
      <a href="/" className={buttonClass('primary', 'h-8 w-full')}>
        Go to the overview
      </a>
    </LoneCard>
  );
}

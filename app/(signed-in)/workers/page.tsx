import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { WorkersPage } from '@/components/workers/workers-page';

export const metadata: Metadata = { title: 'Workers' };

export default function Page(): ReactNode {
  return <WorkersPage />;
}

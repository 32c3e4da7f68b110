import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ComparePage } from '@/components/runs/compare/compare-page';

export const metadata: Metadata = { title: 'Compare runs' };

export default function Page(): ReactNode {
  return <ComparePage />;
}

import type { Metadata } from 'next';
import { type ReactNode, Suspense } from 'react';
import { ReferencePage } from '@/components/api-reference/reference-page';

export const metadata: Metadata = { title: 'API' };

export default function Page(): ReactNode {
  return (
    <Suspense>
      <ReferencePage />
    </Suspense>
  );
}

import type { Metadata } from 'next';
import { type ReactNode, Suspense } from 'react';
import { SecretsPage } from '@/components/secrets/secrets-page';

export const metadata: Metadata = { title: 'Secrets' };

export default function Page(): ReactNode {
  return (
    <Suspense>
      <SecretsPage />
    </Suspense>
  );
}

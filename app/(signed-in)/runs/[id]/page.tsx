import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { RunPage } from '@/components/runs/run-page';

interface Props {
  params: Promise<{ id: string }>;
}

/** The page titles itself, by its run's routine and status. */
export const metadata: Metadata = { title: null };

export default async function Page({ params }: Props): Promise<ReactNode> {
  return <RunPage id={(await params).id} />;
}

import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Join } from '@/components/people/entry/join';

export const metadata: Metadata = { title: 'Join' };

export default function Page(): ReactNode {
  return <Join />;
}

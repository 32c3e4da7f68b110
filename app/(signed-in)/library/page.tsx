import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { GalleryPage } from '@/components/gallery/gallery-page';

export const metadata: Metadata = { title: 'Library' };

export default function Page(): ReactNode {
  return <GalleryPage />;
}

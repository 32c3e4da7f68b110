import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { NotificationsPage } from '@/components/notifications/notifications-page';

export const metadata: Metadata = { title: 'Notifications' };

export default function Page(): ReactNode {
  return <NotificationsPage />;
}

import type { ReactNode } from 'react';
import { SettingsLayout } from '@/components/shell/settings-layout';

export default function Layout({ children }: { children: ReactNode }): ReactNode {
  return <SettingsLayout>{children}</SettingsLayout>;
}

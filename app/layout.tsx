import { GeistMono } from 'geist/font/mono';
import { GeistSans } from 'geist/font/sans';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { APPLY_STORED_THEME } from '@/components/shell/theme';
import './globals.css';

export const metadata: Metadata = {
  title: { default: 'Routinely', template: '%s · Routinely' },
};

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" className={`${GeistSans.variable} ${GeistMono.variable}`} suppressHydrationWarning>
      <head>
        {/* Metadata leaves the page during a navigation, and the browser then asks for /favicon.ico. */}
        <link rel="icon" href="/icon.svg" />
        <script>{APPLY_STORED_THEME}</script>
      </head>
      <body>{children}</body>
    </html>
  );
}

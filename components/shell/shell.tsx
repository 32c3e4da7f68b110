'use client';

import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, Suspense } from 'react';
import { Toaster } from 'sonner';
import { codeOf, messageOf, queryClient } from '@/components/api/client';
import { useMeQuery } from '@/components/api/use-can';
import { buttonClass } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/states';
import { useCommands } from './commands';
import { Sidebar } from './sidebar';

const TOAST_STYLE = {
  background: 'var(--color-raised)',
  color: 'var(--color-ink)',
  borderColor: 'var(--color-line-strong)',
  fontFamily: 'var(--font-sans)',
};

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { dialog, ...commands } = useCommands();
  return (
    <QueryClientProvider client={queryClient}>
      <a href="#content" className={buttonClass('primary', 'fixed -top-10 left-2 z-50 focus:top-2')}>
        Skip to the content
      </a>
      <div className="flex h-dvh max-md:flex-col">
        <Sidebar {...commands} />
        <main
          id="content"
          // Positioned, or a hidden label far down a pane would make the whole window scroll.
          className="relative flex min-h-0 min-w-0 flex-1 flex-col overflow-hidden bg-surface max-md:border-t md:my-2 md:mr-2 md:rounded-lg md:border md:shadow-xs"
        >
          <Page>
            <Suspense>{children}</Suspense>
          </Page>
        </main>
      </div>
      {dialog}
      <Toaster toastOptions={{ style: TOAST_STYLE }} />
    </QueryClientProvider>
  );
}

/** Without the person's role, a page would wait for good or offer nothing to do. */
function Page({ children }: { children: ReactNode }): ReactNode {
  const { data, error, refetch } = useMeQuery();
  if (data || !error || codeOf(error) === 'UNAUTHORIZED') return children;
  return <ErrorState title="Could not load this page" message={messageOf(error)} onRetry={refetch} />;
}

'use client';

import { usePathname } from 'next/navigation';
import { type ReactNode, Suspense } from 'react';
import { useMe } from '@/components/api/use-can';
import { SearchField } from '@/components/ui/fields';
import { NavLink } from '@/components/ui/link';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { PageHeader } from './page-header';
import { settingsTabsFor } from './pages';

const SEARCHES: Record<string, string> = {
  '/settings/secrets': 'Search secrets',
  '/settings/people': 'Search people and tokens',
  '/settings/api': 'Search routes',
};

/** Gives each page under /settings its header, its tabs and a scrolling column. */
export function SettingsLayout({ children }: { children: ReactNode }): ReactNode {
  const path = usePathname();
  const role = useMe()?.role;
  const search = SEARCHES[path];
  return (
    <Suspense>
      <PageHeader title="Settings" actions={search && <Search key={path} label={search} />}>
        <nav aria-label="Settings" className="flex flex-wrap gap-0.5 max-md:order-last max-md:w-full">
          {settingsTabsFor(role).map(({ href, label }) => (
            <NavLink
              key={href}
              href={href}
              aria-current={href === path ? 'page' : undefined}
              className="flex h-7 shrink-0 items-center rounded-md px-2.5 font-medium text-muted text-xs -outline-offset-2 transition-colors hover:bg-hover aria-[current]:bg-pressed aria-[current]:text-ink"
            >
              {label}
            </NavLink>
          ))}
        </nav>
      </PageHeader>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-4xl flex-col gap-8 p-4 md:py-8">{children}</div>
      </div>
    </Suspense>
  );
}

function Search({ label }: { label: string }): ReactNode {
  const text = useSearchParam('q') ?? '';
  return <SearchField label={label} value={text} onSearch={(q) => setSearchParams({ q: q || undefined })} />;
}

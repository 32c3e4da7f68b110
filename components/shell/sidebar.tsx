import { useMutation, useQuery } from '@tanstack/react-query';
import { Keyboard, LogOut, Menu, Search } from 'lucide-react';
import { usePathname, useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api } from '@/components/api/client';
import { type Connection, useLiveUpdates } from '@/components/api/live';
import { useMe } from '@/components/api/use-can';
import { IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { KeyHint } from '@/components/ui/key-hint';
import { LazyMenu } from '@/components/ui/lazy-menu';
import { NavLink } from '@/components/ui/link';
import { labelOf, withKeys } from '@/components/ui/shortcuts';
import type { Commands } from './commands';
import { Logo } from './logo';
import { PAGES } from './pages';
import { ThemeToggle } from './theme-toggle';

const LINKED = PAGES.filter(({ under }) => !under);

/** A phone's bar has room for these, and a menu for the rest. */
const ON_A_PHONE = ['/', '/routines', '/runs', '/reviews'];

const MOST_COUNTED = 99;

const CONNECTIONS: Record<Connection, { label: string; dot: string }> = {
  connecting: { label: 'Connecting', dot: 'bg-faint' },
  live: { label: 'Live', dot: 'bg-good' },
  reconnecting: { label: 'Reconnecting', dot: 'bg-warn motion-safe:animate-pulse' },
};

/** A column on a desk, a bar of icons on a phone. */
export function Sidebar({ openPalette, openSheet }: Commands): ReactNode {
  const me = useMe();
  const first = `/${usePathname().split('/')[1]}`;
  const section = PAGES.find(({ href }) => href === first)?.under ?? first;
  return (
    <header className="flex shrink-0 gap-1 p-2 max-md:items-center md:w-50 md:flex-col">
      <div className="flex items-center gap-2.5 px-1 md:mb-1 md:h-12 md:px-2" title={me && `Routinely ${me.version}`}>
        <Logo size={26} />
        <div className="min-w-0 max-md:hidden">
          <div className="font-semibold leading-4">Routinely</div>
          <div className="h-4 truncate text-2xs text-faint">{me?.project}</div>
        </div>
      </div>
      <button
        type="button"
        aria-label={labelOf('palette')}
        onClick={openPalette}
        className="flex h-9 shrink-0 items-center gap-2.5 rounded-md px-2 text-muted transition-colors hover:text-ink md:mb-1 md:h-7.5 md:border md:bg-surface md:px-1.75 md:shadow-xs"
      >
        <Search className="size-4" strokeWidth={1.75} />
        <span className="flex-1 text-left max-md:hidden">Search</span>
        <KeyHint shortcut="palette" />
      </button>
      <nav aria-label="Main" className="flex min-w-0 flex-1 overflow-x-auto md:flex-col md:gap-0.5">
        {LINKED.map(({ href, label, icon: Icon, shortcut }) => (
          <NavLink
            key={href}
            href={href}
            aria-current={href === section ? 'page' : undefined}
            title={withKeys(label, shortcut)}
            className={cn(
              !ON_A_PHONE.includes(href) && 'max-md:hidden',
              'relative flex h-7.5 items-center gap-2.5 rounded-md max-md:h-9 max-md:max-w-12 max-md:min-w-6 max-md:flex-1 max-md:justify-center md:px-2 font-medium text-muted transition-colors hover:bg-hover aria-[current]:bg-pressed aria-[current]:text-ink',
            )}
          >
            <Icon className="size-4" strokeWidth={1.75} />
            <span className="max-md:sr-only">{label}</span>
            {href === '/reviews' && <OpenReviews />}
          </NavLink>
        ))}
        <OtherPages isCurrent={!ON_A_PHONE.includes(section)} />
      </nav>
      <div className="flex items-center justify-between">
        <ConnectionState />
        <IconButton
          label={withKeys(labelOf('help'), 'help')}
          icon={Keyboard}
          onClick={openSheet}
          className="max-md:hidden"
        />
      </div>
      <div className="flex items-center md:border-t md:pt-2 md:pl-2">
        <NavLink
          href="/settings/account"
          title="Your account"
          className="min-w-0 flex-1 truncate text-xs hover:underline max-md:hidden"
        >
          <span className="font-medium">{me?.name}</span> <span className="text-faint">{me?.role}</span>
        </NavLink>
        <ThemeToggle />
        <SignOut />
      </div>
    </header>
  );
}

function OtherPages({ isCurrent }: { isCurrent: boolean }): ReactNode {
  const router = useRouter();
  const items = LINKED.filter(({ href }) => !ON_A_PHONE.includes(href)).map((page) => ({
    ...page,
    onSelect: () => router.push(page.href),
  }));
  const className = cn('h-9 max-w-12 flex-1 *:size-4 md:hidden', isCurrent && 'bg-pressed text-ink');
  return <LazyMenu trigger={<IconButton label="Other pages" icon={Menu} className={className} />} items={items} />;
}

function OpenReviews(): ReactNode {
  const count = useQuery(api.reviews.count.queryOptions()).data;
  if (!count) return null;
  return (
    <span className="grid h-4 min-w-4 place-items-center rounded-full bg-accent-solid px-1 font-semibold text-[10px] text-on-solid tabular-nums leading-none max-md:absolute max-md:top-0 max-md:right-0 md:ml-auto">
      {count > MOST_COUNTED ? `${MOST_COUNTED}+` : count}
      <span className="sr-only"> open</span>
    </span>
  );
}

function ConnectionState(): ReactNode {
  const { label, dot } = CONNECTIONS[useLiveUpdates()];
  return (
    <div
      role="status"
      aria-label="Connection"
      title={label}
      className="flex h-7 items-center gap-2 px-2 text-muted text-xs"
    >
      <span className={cn('size-1.5 rounded-full', dot)} />
      <span className="max-md:sr-only">{label}</span>
    </div>
  );
}

function SignOut(): ReactNode {
  const signOut = useMutation({
    mutationFn: async () => {
      const headers = { 'content-type': 'application/json' };
      const response = await fetch('/api/auth/sign-out', { method: 'POST', headers, body: '{}' });
      if (!response.ok && response.status !== 401) throw new Error(response.statusText);
    },
    onSuccess: () => location.assign('/sign-in'),
    onError: () => toast.error('Could not sign out. Check that the server is running, and try again.'),
  });
  return <IconButton label="Sign out" icon={LogOut} busy={signOut.isPending} onClick={() => signOut.mutate()} />;
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { Keyboard, LogOut, Menu, Search, UserRound } from 'lucide-react';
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
import { ThemeToggle, useThemeSwitch } from './theme-toggle';

const LINKED = PAGES.filter(({ under }) => !under);

/** A phone's bar has room for these, and a menu for the rest. */
const ON_A_PHONE = ['/', '/routines', '/runs', '/reviews'];

const MOST_COUNTED = 99;

const CONNECTIONS: Record<Connection, { label: string; dot: string }> = {
  connecting: { label: 'Connecting', dot: 'bg-faint' },
  live: { label: 'Live', dot: 'bg-good' },
  reconnecting: { label: 'Reconnecting', dot: 'bg-warn motion-safe:animate-pulse' },
};

/** A row on a desk. On a phone it is a tab, with its word under its icon. */
const ITEM_CLASS =
  'relative flex items-center rounded-md text-muted transition-colors max-md:h-11 max-md:flex-col max-md:justify-center max-md:gap-0.5 max-md:font-medium max-md:text-2xs md:h-7.5 md:gap-2.5';

/** A column on a desk, a bar of tabs on a phone. */
export function Sidebar({ openPalette, openSheet }: Commands): ReactNode {
  const me = useMe();
  const signOut = useSignOut();
  const first = `/${usePathname().split('/')[1]}`;
  const section = PAGES.find(({ href }) => href === first)?.under ?? first;
  return (
    <header className="relative flex shrink-0 p-1 max-md:flex-wrap max-md:items-center md:w-50 md:flex-col md:gap-1 md:p-2">
      <div className="flex items-center gap-2.5 px-2 md:mb-1 md:h-12" title={me && `Routinely ${me.version}`}>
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
        className={cn(
          ITEM_CLASS,
          'shrink-0 hover:text-ink max-md:w-13 md:mb-1 md:border md:bg-surface md:px-1.75 md:shadow-xs',
        )}
      >
        <Search className="size-4" strokeWidth={1.75} />
        <span className="text-left md:flex-1">Search</span>
        <span className="flex max-md:hidden">
          <KeyHint shortcut="palette" />
        </span>
      </button>
      <nav aria-label="Main" className="flex min-w-0 flex-1 overflow-x-auto md:flex-col md:gap-0.5">
        {LINKED.map(({ href, label, icon: Icon, shortcut }) => (
          <NavLink
            key={href}
            href={href}
            aria-current={href === section ? 'page' : undefined}
            title={withKeys(label, shortcut)}
            className={cn(
              ITEM_CLASS,
              'font-medium hover:bg-hover aria-[current]:bg-pressed aria-[current]:text-ink max-md:grow md:px-2',
              !ON_A_PHONE.includes(href) && 'max-md:hidden',
            )}
          >
            <Icon className="size-4" strokeWidth={1.75} />
            {label}
            {href === '/reviews' && <OpenReviews />}
          </NavLink>
        ))}
        <More isCurrent={!ON_A_PHONE.includes(section)} onSignOut={signOut.mutate} />
      </nav>
      <div className="flex items-center justify-between max-md:contents">
        <ConnectionState />
        <IconButton
          label={withKeys(labelOf('help'), 'help')}
          icon={Keyboard}
          onClick={openSheet}
          className="max-md:hidden"
        />
      </div>
      <div className="flex items-center border-t pt-2 pl-2 max-md:hidden">
        <NavLink
          href="/settings/account"
          title="Your account"
          className="min-w-0 flex-1 truncate text-xs hover:underline"
        >
          <span className="font-medium">{me?.name}</span> <span className="text-faint">{me?.role}</span>
        </NavLink>
        <ThemeToggle />
        <IconButton label="Sign out" icon={LogOut} busy={signOut.isPending} onClick={() => signOut.mutate()} />
      </div>
    </header>
  );
}

function More({ isCurrent, onSignOut }: { isCurrent: boolean; onSignOut: () => void }): ReactNode {
  const router = useRouter();
  const pages = [
    ...LINKED.filter(({ href }) => !ON_A_PHONE.includes(href)),
    { href: '/settings/account', label: 'Your account', icon: UserRound },
  ];
  const items = [
    ...pages.map((page) => ({ ...page, onSelect: () => router.push(page.href) })),
    useThemeSwitch(),
    { label: 'Sign out', icon: LogOut, onSelect: onSignOut },
  ];
  const trigger = (
    <button type="button" className={cn(ITEM_CLASS, 'grow md:hidden', isCurrent && 'bg-pressed text-ink')}>
      <Menu className="size-4" strokeWidth={1.75} />
      More
    </button>
  );
  return <LazyMenu trigger={trigger} items={items} />;
}

function OpenReviews(): ReactNode {
  const count = useQuery(api.reviews.count.queryOptions()).data;
  if (!count) return null;
  return (
    <span className="grid h-4 min-w-4 place-items-center rounded-full bg-accent-solid px-1 font-semibold text-[10px] text-on-solid tabular-nums leading-none max-md:absolute max-md:top-0 max-md:left-1/2 max-md:ml-1 md:ml-auto">
      {count > MOST_COUNTED ? `${MOST_COUNTED}+` : count}
      <span className="sr-only"> open</span>
    </span>
  );
}

/** On a phone it is a dot on the logo, and takes a line of its own while the server is away. */
function ConnectionState(): ReactNode {
  const connection = useLiveUpdates();
  const { label, dot } = CONNECTIONS[connection];
  const isAway = connection === 'reconnecting';
  return (
    <div
      role="status"
      aria-label="Connection"
      title={label}
      className={cn(
        'flex h-7 items-center gap-2 px-2 text-muted text-xs',
        isAway ? 'max-md:basis-full max-md:justify-center' : 'max-md:absolute max-md:top-6 max-md:left-6.5',
      )}
    >
      <span className={cn('size-1.5 rounded-full ring-2 ring-canvas', dot)} />
      <span className={cn(!isAway && 'max-md:sr-only')}>{label}</span>
    </div>
  );
}

function useSignOut() {
  return useMutation({
    mutationFn: async () => {
      const headers = { 'content-type': 'application/json' };
      const response = await fetch('/api/auth/sign-out', { method: 'POST', headers, body: '{}' });
      if (!response.ok && response.status !== 401) throw new Error(response.statusText);
    },
    onSuccess: () => location.assign('/sign-in'),
    onError: () => toast.error('Could not sign out. Check that the server is running, and try again.'),
  });
}

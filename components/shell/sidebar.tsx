import { useMutation, useQuery } from '@tanstack/react-query';
import {
  Activity,
  BookOpen,
  Bot,
  HeartPulse,
  House,
  Inbox,
  LogOut,
  Radio,
  Server,
  Settings,
  Workflow,
} from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api } from '@/components/api/client';
import { type Connection, useLiveUpdates } from '@/components/api/live';
import { useMe } from '@/components/api/use-can';
import { IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { NavLink } from '@/components/ui/link';
import { Logo } from './logo';
import { ThemeToggle } from './theme-toggle';

const PAGES = [
  { href: '/', label: 'Overview', icon: House },
  { href: '/routines', label: 'Routines', icon: Workflow },
  { href: '/agents', label: 'Agents', icon: Bot },
  { href: '/runs', label: 'Runs', icon: Activity },
  { href: '/events', label: 'Events', icon: Radio },
  { href: '/reviews', label: 'Reviews', icon: Inbox },
  { href: '/healing', label: 'Healing', icon: HeartPulse },
  { href: '/knowledge', label: 'Knowledge', icon: BookOpen },
  { href: '/workers', label: 'Workers', icon: Server },
  { href: '/settings', label: 'Settings', icon: Settings },
];

const MOST_COUNTED = 99;

const CONNECTIONS: Record<Connection, { label: string; dot: string }> = {
  connecting: { label: 'Connecting', dot: 'bg-faint' },
  live: { label: 'Live', dot: 'bg-good' },
  reconnecting: { label: 'Reconnecting', dot: 'bg-warn motion-safe:animate-pulse' },
};

/** A column on a desk, a bar of icons on a phone. */
export function Sidebar(): ReactNode {
  const me = useMe();
  const first = usePathname().split('/')[1];
  const section = first === 'library' ? '/routines' : `/${first}`;
  return (
    <header className="flex shrink-0 gap-1 p-2 max-md:items-center md:w-50 md:flex-col">
      <div className="flex items-center gap-2.5 px-1 md:mb-1 md:h-12 md:px-2" title={me && `Routinely ${me.version}`}>
        <Logo size={26} />
        <div className="min-w-0 max-md:hidden">
          <div className="font-semibold leading-4">Routinely</div>
          <div className="h-4 truncate text-2xs text-faint">{me?.project}</div>
        </div>
      </div>
      <nav aria-label="Main" className="flex min-w-0 flex-1 overflow-x-auto md:flex-col md:gap-0.5">
        {PAGES.map(({ href, label, icon: Icon }) => (
          <NavLink
            key={href}
            href={href}
            aria-current={href === section ? 'page' : undefined}
            title={label}
            className="relative flex h-7.5 items-center gap-2.5 rounded-md max-md:h-9 max-md:max-w-12 max-md:min-w-6 max-md:flex-1 max-md:justify-center md:px-2 font-medium text-muted transition-colors hover:bg-hover aria-[current]:bg-pressed aria-[current]:text-ink"
          >
            <Icon className="size-4" strokeWidth={1.75} />
            <span className="max-md:sr-only">{label}</span>
            {href === '/reviews' && <OpenReviews />}
          </NavLink>
        ))}
      </nav>
      <ConnectionState />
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

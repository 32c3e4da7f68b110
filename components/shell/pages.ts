import {
  Activity,
  BookOpen,
  Bot,
  HeartPulse,
  House,
  Inbox,
  LibraryBig,
  type LucideIcon,
  Radio,
  Server,
  Settings,
  Workflow,
} from 'lucide-react';
import { labelOf, type Shortcut } from '@/components/ui/shortcuts';
import { hasRole, type Role } from '@/lib/roles';

interface Page {
  href: string;
  label: string;
  icon: LucideIcon;
  shortcut: Shortcut;
  /** A page with no link in the sidebar belongs to another's. */
  under?: string;
}

function page(href: string, shortcut: Shortcut, icon: LucideIcon, under?: string): Page {
  return { href, label: labelOf(shortcut), icon, shortcut, under };
}

export const PAGES = [
  page('/', 'toOverview', House),
  page('/routines', 'toRoutines', Workflow),
  page('/agents', 'toAgents', Bot),
  page('/runs', 'toRuns', Activity),
  page('/events', 'toEvents', Radio),
  page('/reviews', 'toReviews', Inbox),
  page('/healing', 'toHealing', HeartPulse),
  page('/knowledge', 'toKnowledge', BookOpen),
  page('/workers', 'toWorkers', Server),
  page('/library', 'toLibrary', LibraryBig, '/routines'),
  page('/settings', 'toSettings', Settings),
];

interface SettingsTab {
  href: string;
  label: string;
  role?: Role;
}

const SETTINGS_TABS: SettingsTab[] = [
  { href: '/settings', label: 'General' },
  { href: '/settings/secrets', label: 'Secrets' },
  { href: '/settings/account', label: 'Account' },
  { href: '/settings/people', label: 'People' },
  { href: '/settings/notifications', label: 'Notifications' },
  { href: '/settings/api', label: 'API' },
  { href: '/settings/audit', label: 'Audit log', role: 'admin' },
];

export function settingsTabsFor(role: Role = 'viewer'): SettingsTab[] {
  return SETTINGS_TABS.filter((tab) => hasRole(role, tab.role ?? 'viewer'));
}

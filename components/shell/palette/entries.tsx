import { useQuery } from '@tanstack/react-query';
import { ArrowRight, Keyboard, Plus, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useCan, useMe } from '@/components/api/use-can';
import { NewDialog } from '@/components/designer/file/new-dialog';
import type { Shortcut } from '@/components/ui/shortcuts';
import { PAGES, settingsTabsFor } from '../pages';
import { storeTheme, type Theme } from '../theme';
import { THEMES } from '../theme-toggle';
import type { PaletteProps } from './frame';

export interface Entry {
  label: string;
  /** Where labels can repeat within a group. */
  key?: string;
  detail?: string;
  icon: ReactNode;
  shortcut?: Shortcut;
  href?: string;
  act?: () => void;
}

export interface Group {
  title: string;
  entries: Entry[];
}

/** These only move the focus or the selection, which is no reason to open the palette. */
const KEYS_ONLY = /^(next|previous)|^(search|untick|showRun|deselect)$/;

/** A search reads these too, so a page is found by what one does there. */
const SETTINGS_DETAILS: Record<string, string> = {
  '/settings/account': 'Settings: password, personal tokens',
  '/settings/people': 'Settings: invite, roles, groups, service tokens',
  '/settings/notifications': 'Settings: Slack, e-mail',
};

/** What is offered before anything is typed. */
export function useCommandGroups({ actions, onShow, onClose }: PaletteProps): Group[] {
  const role = useMe()?.role;
  const canEdit = useCan('author');
  const offered = actions.filter(({ act, shortcut }) => act && !KEYS_ONLY.test(shortcut ?? ''));

  const ofPage = offered
    .filter(({ shortcut }) => shortcut !== 'help')
    .map((action, index) => ({ ...action, key: String(index), icon: <ArrowRight /> }));
  const pages = PAGES.map(({ icon: Icon, ...page }) => ({ ...page, icon: <Icon /> }));
  const settings = settingsTabsFor(role)
    .filter((tab) => !PAGES.some(({ href }) => href === tab.href))
    .map(({ href, label }) => ({ href, label, detail: SETTINGS_DETAILS[href] ?? 'Settings', icon: <Settings /> }));
  const create = { label: 'New routine', icon: <Plus />, act: () => onShow(<NewRoutine onClose={onClose} />) };
  const themes = Object.entries(THEMES).map(([theme, { icon: Icon }]) => ({
    label: `Use the ${theme} theme`,
    icon: <Icon />,
    act: () => storeTheme(theme as Theme),
  }));
  const help = offered.filter(({ shortcut }) => shortcut === 'help').map((help) => ({ ...help, icon: <Keyboard /> }));

  return [
    { title: 'On this page', entries: ofPage },
    { title: 'Go to', entries: [...pages, ...settings] },
    { title: 'Commands', entries: [...(canEdit ? [create] : []), ...themes, ...help] },
  ];
}

function NewRoutine({ onClose }: { onClose: () => void }): ReactNode {
  const routines = useQuery(api.routines.list.queryOptions()).data?.routines ?? [];
  return <NewDialog taken={routines.map(({ name }) => name)} onClose={onClose} />;
}

import { type LucideIcon, Monitor, Moon, Sun } from 'lucide-react';
import { type ReactNode, useSyncExternalStore } from 'react';
import { IconButton } from '@/components/ui/button';
import type { MenuItem } from '@/components/ui/menu';
import { readTheme, storeTheme, type Theme, watchTheme } from './theme';

export const THEMES: Record<Theme, { icon: LucideIcon; next: Theme }> = {
  system: { icon: Monitor, next: 'light' },
  light: { icon: Sun, next: 'dark' },
  dark: { icon: Moon, next: 'system' },
};

export function useThemeSwitch(): MenuItem {
  const theme = useSyncExternalStore<Theme>(watchTheme, readTheme, () => 'system');
  const { icon, next } = THEMES[theme];
  return { label: `Theme: ${theme}. Switch to ${next}`, icon, onSelect: () => storeTheme(next) };
}

export function ThemeToggle(): ReactNode {
  const { onSelect, ...button } = useThemeSwitch();
  return <IconButton {...button} onClick={onSelect} />;
}

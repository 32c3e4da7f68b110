import { setSearchParams, useSearchParam } from '@/components/ui/search-params';

export function useIsDescribing(): boolean {
  return useSearchParam('describe') !== undefined;
}

export const BUTTON_ID = 'describe-it';

export function setDescribing(isOpen: boolean): void {
  if (!isOpen) document.getElementById(BUTTON_ID)?.focus();
  setSearchParams({ describe: isOpen ? '1' : undefined });
}

/** From the New routine dialog to the designer, by the routine's name. In the address, a link could spend money. */
export const firstWishes = new Map<string, string>();

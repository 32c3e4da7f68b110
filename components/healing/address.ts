import { useSearchParams } from 'next/navigation';
import { setSearchParams } from '@/components/ui/search-params';
import type { Slot } from '@/lib/analytics/calendar';
import { FILTER_NAMES, type FilterParams, type RunSet } from '@/lib/analytics/filter';
import { localTimeZone } from '@/lib/time-zone';

/** As the address has it. The server says what is wrong with it. */
export function useFilterParams(): FilterParams {
  const params = useSearchParams();
  return Object.fromEntries(FILTER_NAMES.flatMap((name) => (params.get(name) ? [[name, params.get(name)]] : [])));
}

export function inViewerZone(filter: FilterParams): FilterParams & { time_zone: string } {
  return { ...filter, time_zone: localTimeZone() };
}

export function narrow(changes: FilterParams): void {
  setSearchParams({ ...changes, cursor: undefined }, 'push');
}

export const NO_FILTER: FilterParams = Object.fromEntries(FILTER_NAMES.map((name) => [name, undefined]));

export function filterOfSlot({ from, to, hour }: Slot): FilterParams {
  return { period: undefined, from, to, ...(hour !== null && { hour: String(hour) }) };
}

export function pathWith(path: string, params: Record<string, string | undefined>): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function runsPath(set: RunSet, filter: FilterParams): string {
  return pathWith('/runs', { with: set, ...filter });
}

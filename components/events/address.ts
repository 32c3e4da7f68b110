import { setSearchParams } from '@/components/ui/search-params';

const PARAMS = ['view', 'name', 'run', 'routine', 'outcome', 'cursor', 'event', 'delivery'] as const;
type Params = Partial<Record<(typeof PARAMS)[number], string>>;

export const eventPath = (id: string): string => `/events?event=${id}`;
export const deliveriesPath = (routine: string): string =>
  `/events?view=deliveries&routine=${encodeURIComponent(routine)}`;

/** Leaves everything else out. */
export function showOnly(params: Params): void {
  setSearchParams({ ...Object.fromEntries(PARAMS.map((name) => [name, undefined])), ...params }, 'push');
}

export function filterBy(params: Params): void {
  setSearchParams({ cursor: undefined, ...params });
}

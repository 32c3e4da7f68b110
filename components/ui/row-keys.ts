import { useShortcut } from './shortcuts';

/** J and K move the focus through the page's links and buttons that have `data-row`, so Enter opens one. */
export function useRowKeys(): void {
  useShortcut('nextRow', () => focusNeighbour(1));
  useShortcut('previousRow', () => focusNeighbour(-1));
}

function focusNeighbour(direction: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>('main [data-row]')];
  const focused = rows.findIndex((row) => (row.closest('li, tr') ?? row).contains(document.activeElement));
  const from = focused >= 0 ? focused : rows.findIndex((row) => row.ariaCurrent === 'true');
  rows[from < 0 ? 0 : from + direction]?.focus();
}

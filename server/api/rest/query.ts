import type { HttpContext } from '../http-context';

/** An empty parameter filters nothing. */
export function queryOf(c: HttpContext, ...numbers: string[]): Record<string, string | number> {
  const given = Object.entries(c.req.query()).filter(([, value]) => value !== '');
  return Object.fromEntries(given.map(([key, value]) => [key, numbers.includes(key) ? Number(value) : value]));
}

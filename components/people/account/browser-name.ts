// In order: Edge also says Chrome, Chrome also says Safari, and Android also says Linux.
const BROWSERS = { Edg: 'Edge', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' };
const SYSTEMS = { Android: 'Android', iPhone: 'iOS', iPad: 'iOS', Windows: 'Windows', Mac: 'macOS', Linux: 'Linux' };

/** Enough of a User-Agent to tell one's own devices apart. */
export function browserName(userAgent: string | null): string {
  const pick = (names: Record<string, string>) =>
    Object.entries(names).find(([mark]) => userAgent?.includes(mark))?.[1];
  const system = pick(SYSTEMS);
  return `${pick(BROWSERS) ?? 'Unknown browser'}${system ? ` on ${system}` : ''}`;
}

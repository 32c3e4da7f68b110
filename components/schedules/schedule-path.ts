export const SCHEDULE_PARAM = 'schedule';

export function schedulePath(routine: string): string {
  return `/routines?${new URLSearchParams({ [SCHEDULE_PARAM]: routine })}`;
}

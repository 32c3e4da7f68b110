/** What pages and commands say of a run that a restore holds. */
export const HELD_TITLE = 'Held since a restore';
export const HELD_REASON =
  'It may have gone on after the backup was made, so nothing moves it by itself. Check what it did first: a step that ran since would run again.';

import type { Schedule } from '@/lib/schedule/schedule';

export const OVERLAP_WORDS: Record<Schedule['overlap'], string> = {
  skip: 'Skip the tick',
  allow: 'Start another run',
};

export const CATCH_UP_WORDS: Record<Schedule['catchUp'], string> = {
  latest: 'Run the latest tick',
  none: 'Run no tick',
  all: 'Run every tick',
};

import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { SCHEDULE_PARAM } from './schedule-path';

const ScheduleDialog = dynamic(() => import('./schedule-dialog').then((module) => module.ScheduleDialog), {
  ssr: false,
});

/** The schedule that the address names, if it names one. */
export function OpenSchedule(): ReactNode {
  const routine = useSearchParam(SCHEDULE_PARAM);
  if (!routine) return null;
  return <ScheduleDialog routine={routine} onClose={() => setSearchParams({ [SCHEDULE_PARAM]: undefined })} />;
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api, client, codeOf, messageOf, queryClient } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useCan } from '@/components/api/use-can';
import { routinePath } from '@/components/routines/routine-path';
import { Button, buttonClass } from '@/components/ui/button';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Fact, Facts } from '@/components/ui/section';
import { TimeAgo } from '@/components/ui/time';
import type { ScheduleReport } from '@/lib/schedule/tick';
import { NextTimes } from './next-times';
import { Ticks } from './ticks';
import { CATCH_UP_WORDS, OVERLAP_WORDS } from './words';

export function ScheduleDialog({ routine, onClose }: { routine: string; onClose: () => void }): ReactNode {
  const query = useQuery(api.schedules.get.queryOptions({ routine }));
  const isGone = codeOf(query.error) === 'NOT_FOUND';
  const schedule = isGone ? undefined : query.data;
  const canPause = useCan('operator');
  return (
    <Dialog title={`Schedule of ${routine}`} description={schedule?.words ?? ''} onClose={onClose}>
      <div className="space-y-4 overflow-auto border-t p-5">
        <Loaded
          query={query}
          what="the schedule"
          skeletonRows={3}
          notFound={<Notice tone="neutral">{query.error?.message}</Notice>}
        >
          {(loaded) => <Timing schedule={loaded} />}
        </Loaded>
        <Ticks routine={routine} />
      </div>
      {schedule && (
        <DialogFooter>
          <Link href={routinePath(routine)} className={buttonClass()}>
            Open the routine
          </Link>
          {canPause && <PauseButton schedule={schedule} />}
        </DialogFooter>
      )}
    </Dialog>
  );
}

function Timing({ schedule }: { schedule: ScheduleReport }): ReactNode {
  const { paused, cron, timezone, next } = schedule;
  return (
    <>
      {paused && (
        <Notice tone="warn">
          Paused by {paused.by} <TimeAgo at={paused.at} />. Its ticks are skipped, and not made up for.
        </Notice>
      )}
      {schedule.has_errors && (
        <Notice tone="bad">The routine has errors. Its ticks are skipped until they are mended.</Notice>
      )}
      <Facts>
        <Fact name="Cron">
          <code className="text-xs">{cron}</code>
        </Fact>
        <Fact name="If running">{OVERLAP_WORDS[schedule.overlap]}</Fact>
        <Fact name="If missed">{CATCH_UP_WORDS[schedule.catch_up]}</Fact>
      </Facts>
      <div className="rounded-lg border bg-sunken px-3 py-2">
        <NextTimes times={next.map(Date.parse)} timezone={timezone} />
      </div>
    </>
  );
}

function PauseButton({ schedule: { routine, paused } }: { schedule: ScheduleReport }): ReactNode {
  const change = useMutation({
    mutationFn: () => client.schedules[paused ? 'resume' : 'pause'].mutate({ routine }),
    onSuccess: (changed) => queryClient.setQueryData(api.schedules.get.queryKey({ routine }), changed),
    onError: (error) => toast.error(messageOf(error)),
  });
  // Never disabled, which would drop the focus. Asking twice does no harm.
  return (
    <Button variant="primary" icon={paused ? Play : Pause} onClick={() => change.mutate()}>
      {paused ? 'Resume' : 'Pause'}
    </Button>
  );
}

import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, client } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { PublishedBadge } from '@/components/publishing/badges';
import { useProtection } from '@/components/publishing/use-protection';
import { buttonClass } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { routinePath } from './routine-path';
import { RunForm, type RunFormProps } from './run-form';

type RunDialogProps = { name: string; opensOnPlan?: boolean } & Omit<
  RunFormProps,
  'routine' | 'obstacle' | 'wantsPlan' | 'onWantsPlan'
>;

export function RunDialog({ name, opensOnPlan = false, ...form }: RunDialogProps): ReactNode {
  const { unsaved, version, onClose } = form;
  const isDraft = unsaved !== undefined || version !== undefined;
  const [wantsPlan, setWantsPlan] = useState(opensOnPlan);
  const protection = useProtection(name);
  const query = useQuery({
    queryKey: [...api.routines.get.queryKey({ name }), 'to run', unsaved, version],
    queryFn: () => (unsaved ? client.routines.check.mutate(unsaved) : client.routines.get.query({ name, version })),
    // The form must not open on the inputs of an earlier text.
    gcTime: 0,
  });
  return (
    <Dialog
      title={`${wantsPlan ? 'Plan of' : 'Run'} ${protection && isDraft ? 'the draft of ' : ''}${name}`}
      wide={wantsPlan}
      description={
        wantsPlan
          ? 'What a run would do, if each step that it calls succeeds. Nothing has run.'
          : isDraft
            ? `Runs the routine as it stands, without ${protection ? 'publishing' : 'saving'} it.`
            : (query.data?.description ?? 'Start a new run of this routine.')
      }
      onClose={onClose}
    >
      {protection && (
        <div className="px-5 pb-4">
          {isDraft ? (
            <Notice tone="warn" title="This is a draft">
              Nobody has approved it. Its steps really run, but it gets no production secrets.
            </Notice>
          ) : (
            <PublishedBadge protection={protection}>
              Runs the published version {protection.live.version}
            </PublishedBadge>
          )}
        </div>
      )}
      <Loaded query={query} what="the routine" skeletonRows={3}>
        {({ routine, obstacle, file }) =>
          routine ? (
            <RunForm routine={routine} obstacle={obstacle} wantsPlan={wantsPlan} onWantsPlan={setWantsPlan} {...form} />
          ) : (
            <div className="px-5 pb-5">
              <Notice
                tone="bad"
                actions={
                  <Link href={routinePath(name)} className={buttonClass()}>
                    See the errors
                  </Link>
                }
              >
                {file} has errors, so it cannot start.
              </Notice>
            </div>
          )
        }
      </Loaded>
    </Dialog>
  );
}

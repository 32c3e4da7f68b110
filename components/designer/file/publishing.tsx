import { GitPullRequestArrow } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { DraftBadge, PublishedBadge } from '@/components/publishing/badges';
import { RequestDialog } from '@/components/publishing/request-dialog';
import { hasChanges, useProtection } from '@/components/publishing/use-protection';
import { reviewPath } from '@/components/reviews/words';
import { Button, buttonClass } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import type { Protection } from '@/lib/publishing/publishing';
import { Bar } from './bar';
import { useOpenFile, useRoutineFile } from './context';

/** Whether the editor's text is what runs. Nothing, unless the routine is protected. */
export function Standing(): ReactNode {
  const { name, isDirty } = useRoutineFile();
  const protection = useProtection(name);
  if (!protection) return null;
  const { version } = protection.live;
  return (
    <span role="status" aria-label="Publishing state" className="flex">
      {isDirty || protection.hasDraft ? (
        <DraftBadge>Draft · v{version} runs</DraftBadge>
      ) : (
        <PublishedBadge protection={protection}>Published · v{version} runs</PublishedBadge>
      )}
    </span>
  );
}

/** What is not published yet, and the way to publish it. */
export function PublishingNotices(): ReactNode {
  const { name, file, save } = useRoutineFile();
  const [open] = useOpenFile();
  const protection = useProtection(name);
  const [isAsking, setAsking] = useState(false);
  if (!protection) return null;
  const { latest, requests, disk } = protection;

  // A request is for a saved version, and the person means what they see.
  async function ask(): Promise<void> {
    if (open.getState().isDirty) await save();
    setAsking(!open.getState().isDirty);
  }
  const askButton = !open.document.isReadOnly && (
    <Button icon={GitPullRequestArrow} onClick={ask}>
      Request to publish
    </Button>
  );
  return (
    <div role="status" aria-label="Publishing notices" className="shrink-0">
      {hasChanges(protection) && !requests.some(({ version }) => version === latest.version) && (
        <Bar tone="neutral" actions={askButton}>
          {describeChanges(protection)}
        </Bar>
      )}
      {requests.map(({ id, version, requestedBy }) => (
        <Bar
          key={id}
          tone="neutral"
          actions={
            <Link href={reviewPath(id)} className={buttonClass()}>
              View the request
            </Link>
          }
        >
          {requestedBy} asked to publish version {version}. It waits for approval.
        </Bar>
      ))}
      {disk !== 'same' && (
        <Bar tone="warn">
          {file} {disk === 'missing' ? 'is gone from the folder' : 'was changed on disk'}. That does not change what
          runs.
        </Bar>
      )}
      {isAsking && <RequestDialog name={name} onClose={() => setAsking(false)} />}
    </div>
  );
}

function describeChanges({ hasDraft, latest, live, changedFiles }: Protection): string {
  const sentences = [
    hasDraft && `Version ${latest.version} is a draft${latest.author ? ` by ${latest.author}` : ''}.`,
    changedFiles.length > 0 && `What it uses has changed: ${changedFiles.join(', ')}.`,
    `Version ${live.version} runs, as it was published.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

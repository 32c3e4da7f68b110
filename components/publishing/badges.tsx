import { GitCommitHorizontal, GitPullRequestArrow, PencilLine, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { reviewPath } from '@/components/reviews/words';
import { Badge } from '@/components/ui/badge';
import { formatCount } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { Protection } from '@/lib/publishing/publishing';
import { shortCommit } from '@/lib/run/standing';
import { hasChanges, useProtection } from './use-protection';

/** In a routine's row. One that is not protected has none. */
export function ProtectionBadges({ name }: { name: string }): ReactNode {
  const protection = useProtection(name);
  if (!protection) return null;
  const [request] = protection.requests;
  return (
    <>
      <PublishedBadge protection={protection}>
        <span className="@max-xl:sr-only">Published</span> v{protection.live.version}
      </PublishedBadge>
      {request ? (
        <Link href={reviewPath(request.id)} className="relative flex rounded-full hover:underline">
          <Badge tone="accent">
            <GitPullRequestArrow className="size-3" /> <span className="@max-xl:sr-only">In review</span>
          </Badge>
        </Link>
      ) : (
        hasChanges(protection) && (
          <DraftBadge>
            <span className="@max-xl:sr-only">Draft</span>
          </DraftBadge>
        )
      )}
    </>
  );
}

export function PublishedBadge({ protection, children }: { protection: Protection; children: ReactNode }): ReactNode {
  return (
    <Badge tone="good" title={`Protected: a change needs ${formatCount(protection.approvals, 'approval')}.`}>
      <ShieldCheck className="size-3" /> {children}
    </Badge>
  );
}

export function DraftBadge({ children = 'Draft' }: { children?: ReactNode }): ReactNode {
  return (
    <Badge tone="warn" title="It is not published.">
      <PencilLine className="size-3" /> {children}
    </Badge>
  );
}

export function CommitBadge({ commit }: { commit: string }): ReactNode {
  return (
    <Badge tone="neutral" title={`Commit ${commit}`} className="font-mono">
      <GitCommitHorizontal className="size-3" /> {shortCommit(commit)}
    </Badge>
  );
}

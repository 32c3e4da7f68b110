import { useQuery } from '@tanstack/react-query';
import { PencilLine } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { api } from '@/components/api/client';
import { routinePath } from '@/components/routines/routine-path';
import { Link } from '@/components/ui/link';
import { Drafts } from './drafts';

/** Links to the routines that have a draft in this browser. For one whose file is gone, it is the only way back. */
export function UnsavedWork(): ReactNode {
  const projectId = useQuery(api.files.context.queryOptions()).data?.projectId;
  const [names, setNames] = useState<string[]>([]);
  useEffect(() => {
    if (projectId === undefined) return;
    const look = (): void => setNames([...new Set(new Drafts(projectId).all().map(({ name }) => name))]);
    look();
    addEventListener('storage', look);
    return () => removeEventListener('storage', look);
  }, [projectId]);

  if (names.length === 0) return null;
  return (
    <nav
      aria-label="Unsaved work"
      className="flex min-h-10 shrink-0 flex-wrap items-center gap-x-3 border-b bg-accent/5 px-4 py-1.5"
    >
      <span className="flex items-center gap-2 text-muted">
        <PencilLine className="size-3.5 text-accent" /> Unsaved changes:
      </span>
      {names.map((name) => (
        <Link key={name} href={routinePath(name)} className="wrap-anywhere font-medium text-accent hover:underline">
          {name}
        </Link>
      ))}
    </nav>
  );
}

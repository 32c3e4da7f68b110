import { useQuery } from '@tanstack/react-query';
import { ChevronRight, LibraryBig } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { api, client } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { routinePath } from '@/components/routines/routine-path';
import { Link } from '@/components/ui/link';
import { isSameName } from '@/lib/files/name';
import { firstWishes } from '../describe/address';
import { NoProvider, WishField } from '../describe/wish-field';
import { NameDialog } from './name-dialog';

export function NewDialog({ taken, onClose }: { taken: string[]; onClose: () => void }): ReactNode {
  const router = useRouter();
  const examples = useQuery(api.files.examples.queryOptions());
  const [example, setExample] = useState<string>();
  const hasProvider = useQuery(api.describe.hasProvider.queryOptions()).data;
  const [wish, setWish] = useState('');

  async function create(name: string): Promise<void> {
    await client.files.create.mutate({ name, example });
    if (!wish.trim()) return router.push(routinePath(name));
    firstWishes.set(name, wish.trim());
    router.push(`${routinePath(name)}?describe=1`);
  }

  const choice = (value: string | undefined, description: string): ReactNode => (
    <label
      key={value}
      className="flex cursor-pointer gap-2.5 rounded-lg border px-3 py-2 hover:bg-hover has-checked:border-accent has-checked:bg-accent/5"
    >
      <input
        type="radio"
        name="example"
        checked={value === example}
        onChange={() => setExample(value)}
        className="mt-1 shrink-0 self-start accent-accent-solid focus-visible:outline-offset-1"
      />
      <span className="min-w-0">
        <span className="block font-medium">{value ?? 'Blank'}</span>
        <span className="block text-muted text-xs">{description}</span>
      </span>
    </label>
  );
  return (
    <NameDialog
      title="New routine"
      description="Describe it, start from an empty canvas, or take one that works."
      action="Create"
      suggestion={freeName(example ?? 'new-routine', taken)}
      onSubmit={create}
      onClose={onClose}
    >
      {hasProvider === false && (
        <details className="group">
          <summary className="flex list-none items-center gap-1 font-medium">
            Describe it
            <ChevronRight className="size-3.5 text-faint transition-transform group-open:rotate-90" />
          </summary>
          <div className="pt-1.5">
            <NoProvider />
          </div>
        </details>
      )}
      {hasProvider && (
        <div className="space-y-1.5">
          <label htmlFor="first-wish" className="block font-medium">
            Describe it <span className="font-normal text-faint">(optional)</span>
          </label>
          <WishField
            id="first-wish"
            placeholder="Run the tests, have a model review the diff, and ask me before tagging"
            value={wish}
            onChange={(event) => setWish(event.target.value)}
          />
          <p className="text-faint text-xs">A model drafts it, and you decide on the draft in the designer.</p>
        </div>
      )}
      <fieldset className="min-w-0 space-y-1.5">
        <legend className="font-medium">Start from</legend>
        <Link href="/library" className="flex items-center gap-2.5 rounded-lg border px-3 py-2 hover:bg-hover">
          <LibraryBig className="size-3.5 shrink-0 text-accent" />
          <span className="min-w-0 flex-1">
            <span className="block font-medium">Browse the library</span>
            <span className="block text-muted text-xs">
              Releases, pipelines, reports and reviews, each with its tests.
            </span>
          </span>
          <ChevronRight className="size-3.5 shrink-0 text-faint" />
        </Link>
        {choice(undefined, 'No steps yet.')}
        <Loaded query={examples} what="the examples" skeletonRows={3}>
          {(all) => all.map(({ name, description }) => choice(name, description))}
        </Loaded>
      </fieldset>
    </NameDialog>
  );
}

function freeName(base: string, taken: string[]): string {
  let name = base;
  for (let count = 2; taken.some((other) => isSameName(other, name)); count++) name = `${base}-${count}`;
  return name;
}

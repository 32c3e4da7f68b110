import { useQuery } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, RotateCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Panel } from './panel';

const LOOKS = {
  ok: { icon: CircleCheck, color: 'text-good', word: 'OK' },
  warning: { icon: TriangleAlert, color: 'text-warn', word: 'Warning' },
  error: { icon: CircleAlert, color: 'text-bad', word: 'Error' },
};

export function Checkup(): ReactNode {
  const query = useQuery(api.doctor.all.queryOptions());
  const again = (
    <Button icon={RotateCw} onClick={() => query.refetch()}>
      Check again
    </Button>
  );
  return (
    <Panel title="Health" note="The checks of “routinely doctor”, as this server sees them." action={again}>
      <Loaded query={query} what="the checks" skeletonRows={4}>
        {(checks) => (
          <ul className="divide-y" aria-busy={query.isFetching}>
            {checks.map(({ name, status, message, advice }) => {
              const { icon: Icon, color, word } = LOOKS[status];
              return (
                <li key={name} className="flex flex-wrap items-start gap-x-4 gap-y-1 px-4 py-2.5">
                  <h3 className="w-20 font-medium capitalize max-md:flex-1">{name}</h3>
                  <div className="wrap-anywhere min-w-0 max-md:order-last max-md:w-full md:flex-1">
                    <p>{message}</p>
                    {advice && <p className="whitespace-pre-line text-muted text-xs">{advice}</p>}
                  </div>
                  <span className={cn('flex h-5 items-center gap-1.5 font-medium text-xs', color)}>
                    <Icon className="size-3.5" />
                    {word}
                  </span>
                </li>
              );
            })}
          </ul>
        )}
      </Loaded>
    </Panel>
  );
}

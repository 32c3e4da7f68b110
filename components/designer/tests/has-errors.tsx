import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { setSearchParams } from '@/components/ui/search-params';
import { EmptyState } from '@/components/ui/states';

/** In the place of results, while the text is no routine that could run. */
export function HasErrors(): ReactNode {
  const show = <Button onClick={() => setSearchParams({ panel: 'problems' })}>Show the problems</Button>;
  return (
    <EmptyState icon={CircleAlert} title="The routine cannot run yet" action={show}>
      Results appear here once it has a step and no errors.
    </EmptyState>
  );
}

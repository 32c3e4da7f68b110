import { Plus, X } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { useEdit } from './context';
import { Picker } from './picker';
import { ADD_CLASS } from './row';
import { itemsOf, removing, type Spot, writtenAt } from './spot';

export const CHIP_CLASS = 'flex h-6 max-w-full items-center gap-1 rounded-md border px-1.5 font-mono text-xs';

interface ChipsProps extends Pick<ComponentProps<typeof Picker>, 'label' | 'options' | 'empty'> {
  spot: Spot;
  /** What stands before a name in the label of its chip, which removes it. */
  removal: string;
  /** Further chips. */
  children?: ReactNode;
}

/** A list of names that are picked, and never typed. */
export function Chips({ spot, removal, children, ...picker }: ChipsProps): ReactNode {
  const edit = useEdit();
  return (
    <div className="flex flex-wrap gap-1 py-0.5">
      {itemsOf(spot).map((item, index) => (
        <button
          key={index}
          type="button"
          aria-label={`${removal} ${writtenAt(item)}`}
          onClick={() => edit(removing(item))}
          className={`${CHIP_CLASS} border-line-strong bg-raised enabled:hover:bg-pressed`}
        >
          <span className="truncate">{writtenAt(item)}</span>
          <X className="size-3 shrink-0 text-faint" />
        </button>
      ))}
      {children}
      <Picker {...picker}>
        <Button variant="ghost" icon={Plus} aria-label={picker.label} className={`${ADD_CLASS} not-first:ml-0`}>
          Add
        </Button>
      </Picker>
    </div>
  );
}

import type { ReactNode } from 'react';

interface RadioRowProps {
  /** The same for all rows of one list. */
  name: string;
  isChosen: boolean;
  onChoose: () => void;
  children: ReactNode;
}

/** A row in a list of which one is chosen. The arrow keys move the choice. */
export function RadioRow({ name, isChosen, onChoose, children }: RadioRowProps): ReactNode {
  return (
    <label className="relative block cursor-pointer rounded-md px-2.5 py-1.5 outline-accent -outline-offset-1 hover:bg-hover has-checked:bg-pressed has-focus-visible:outline-2">
      <input type="radio" name={name} checked={isChosen} onChange={onChoose} className="sr-only" />
      {children}
    </label>
  );
}

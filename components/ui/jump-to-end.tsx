import { ArrowDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';

/** Floats over text that grows, once the reader has left its end. */
export function JumpToEnd({ onClick }: { onClick: () => void }): ReactNode {
  return (
    <Button
      icon={ArrowDown}
      onClick={onClick}
      className="absolute right-5 bottom-4 rounded-full shadow-md motion-safe:animate-enter"
    >
      Jump to the end
    </Button>
  );
}

import { CircleHelp, KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';

const MARK = /(«(?:unknown: |secret:)[^»]{1,400}»)/;

/** Text in which what is unknown, and each secret, stands out. */
export function Marked({ text }: { text: string }): ReactNode {
  return text.split(MARK).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const isSecret = piece.startsWith('«secret:');
    const Icon = isSecret ? KeyRound : CircleHelp;
    return (
      <span
        key={index}
        title={isSecret ? 'A secret. Its value is never shown.' : 'Only a run can tell.'}
        className={cn('rounded-sm bg-current/10 box-decoration-clone px-1', isSecret ? 'text-warn' : 'text-accent')}
      >
        <Icon className="mr-1 inline size-2.5" />
        {piece.slice(isSecret ? '«secret:'.length : 1, -1)}
      </span>
    );
  });
}

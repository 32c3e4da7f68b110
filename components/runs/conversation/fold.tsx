import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { cn } from '@/components/ui/cn';
import { Markdown } from '@/components/ui/markdown';
import { scrollable } from '@/components/ui/scrollable';

interface FoldProps {
  heading: ReactNode;
  /** Rendered only while it is open. */
  children: ReactNode;
  /** Stands in their place while it is shut. */
  preview?: ReactNode;
  startsOpen?: boolean;
}

/** One line of a transcript that opens on more. */
export function Fold({ heading, children, preview, startsOpen = false }: FoldProps): ReactNode {
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? startsOpen;
  const body = isOpen ? children : preview;
  return (
    <div>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setChosen(!isOpen)}
        className="-mx-1.5 flex h-6.5 w-[calc(100%+0.75rem)] items-center gap-2 whitespace-nowrap rounded-md px-1.5 text-left text-xs hover:bg-hover"
      >
        {heading}
        <ChevronRight className={cn('size-3 shrink-0 text-faint transition-transform', isOpen && 'rotate-90')} />
      </button>
      {body && <div className="mt-0.5 mb-1.5 space-y-1.5 pl-5.5">{body}</div>}
    </div>
  );
}

export const BOX_CLASS = 'max-h-80 overflow-auto rounded-lg border bg-sunken px-3 py-2 font-mono text-xs leading-5';

export function Plain({ text }: { text: string }): ReactNode {
  return (
    <pre ref={scrollable} className={cn(BOX_CLASS, 'wrap-anywhere whitespace-pre-wrap')}>
      {text}
    </pre>
  );
}

/** The lexer's time grows with the square of some odd texts. */
const MAX_MARKDOWN_LENGTH = 30_000;

export function ModelText({ text, className }: { text: string; className?: string }): ReactNode {
  return (
    <div className={cn('wrap-anywhere space-y-2 [&_:is(h3,h4)]:pt-1 [&_code]:text-xs [&_h3]:text-sm', className)}>
      {text.length > MAX_MARKDOWN_LENGTH ? <p className="whitespace-pre-wrap">{text}</p> : <Markdown text={text} />}
    </div>
  );
}

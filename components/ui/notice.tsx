import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from './cn';
import { scrollable } from './scrollable';
import { TONE_TEXT } from './tone';

const ICONS = { bad: CircleAlert, warn: TriangleAlert, neutral: Info };

interface NoticeProps {
  tone: keyof typeof ICONS;
  title?: ReactNode;
  children: ReactNode;
  actions?: ReactNode;
}

export function Notice({ tone, title, children, actions }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'note'}
      className={cn('flex gap-2.5 rounded-lg border border-current/20 bg-current/5 px-3 py-2.5', TONE_TEXT[tone])}
    >
      <Icon className="mt-0.75 size-3.5 shrink-0" />
      <div className="wrap-anywhere min-w-0 flex-1 space-y-0.5">
        {title && <div className="font-medium">{title}</div>}
        <div ref={scrollable} className="max-h-60 overflow-auto whitespace-pre-wrap text-ink">
          {children}
        </div>
        {actions && <div className="flex flex-wrap gap-2 pt-2 text-ink">{actions}</div>}
      </div>
    </div>
  );
}

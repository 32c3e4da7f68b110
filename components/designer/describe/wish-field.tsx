import type { ComponentProps, ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { FIELD_CLASS, isComposing } from '@/components/ui/fields';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { MAX_WISH_LENGTH } from '@/lib/describe/rounds';

/** Enter submits its form, and Shift+Enter starts a line. */
export function WishField(props: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      maxLength={MAX_WISH_LENGTH}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
        event.preventDefault();
        event.currentTarget.form?.requestSubmit();
      }}
      className={cn(FIELD_CLASS, 'field-sizing-content block max-h-40 min-h-16 resize-none py-1.5')}
      {...props}
    />
  );
}

export function NoProvider(): ReactNode {
  return (
    <Notice tone="neutral" title="This needs a model">
      Set <code className="text-xs">ANTHROPIC_API_KEY</code> where Routinely starts, or add a provider in{' '}
      <Link href="/settings" className="text-accent hover:underline">
        Settings
      </Link>
      .
    </Notice>
  );
}

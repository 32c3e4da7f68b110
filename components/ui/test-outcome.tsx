import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from './notice';

/** What a Test button found. It is there before the result is, so that a screen reader announces that. */
export function TestOutcome({ result }: { result: { ok: boolean; message: string } | undefined }): ReactNode {
  return (
    <div aria-live="polite" className="empty:hidden">
      {result?.ok && (
        <p className="wrap-anywhere flex gap-2 text-good">
          <CircleCheck className="mt-0.75 size-3.5 shrink-0" />
          {result.message}
        </p>
      )}
      {result?.ok === false && (
        <Notice tone="bad" title="The test failed">
          {result.message}
        </Notice>
      )}
    </div>
  );
}

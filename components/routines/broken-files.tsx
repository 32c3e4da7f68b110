import type { ReactNode } from 'react';
import type { Outputs } from '@/components/api/client';
import { Notice } from '@/components/ui/notice';
import { ShowMore } from '@/components/ui/show-more';

export function BrokenFiles({ files }: { files: Outputs['routines']['list']['brokenFiles'] }): ReactNode {
  if (files.length === 0) return null;
  return (
    <div className="space-y-2 border-b p-4">
      <ShowMore items={files} first={3}>
        {(shown) =>
          shown.map(({ file, findings }) => (
            <Notice
              key={file}
              tone={findings.some(({ severity }) => severity === 'error') ? 'bad' : 'warn'}
              title={file}
            >
              {findings.map(({ line, message }) => `Line ${line}: ${message}`).join('\n')}
            </Notice>
          ))
        }
      </ShowMore>
    </div>
  );
}

import type { ReactNode } from 'react';
import { Patch } from '../conversation/patch';

/** What a repair changed, file by file. */
export function HealDiff({ diff }: { diff: string }): ReactNode {
  return diff.split(/^(?=diff --git )/m).map((patch, index) => {
    const path = /^.* "?b\/(.*?)"?$/m.exec(patch)?.[1] ?? '';
    if (/^@@ /m.test(patch)) return <Patch key={index} path={path} patch={patch} />;
    return (
      <p key={index} className="wrap-anywhere rounded-lg border bg-sunken px-3 py-1 text-muted">
        <span className="font-mono">{path}</span> <span className="text-faint">{changeWithoutLines(patch)}</span>
      </p>
    );
  });
}

function changeWithoutLines(patch: string): string {
  const from = /^rename from (.*)/m.exec(patch)?.[1];
  if (from) return `was ${from}`;
  if (/^new file/m.test(patch)) return 'was added';
  if (/^deleted file/m.test(patch)) return 'was deleted';
  return /^new mode/m.test(patch) ? 'has other permissions' : 'was changed';
}

import { type ReactNode, useState } from 'react';
import { messageOf } from '@/components/api/client';
import { JumpToEnd } from '@/components/ui/jump-to-end';
import { useWideScreen } from '@/components/ui/measure';
import { indexesOf, type RowRange } from '@/components/ui/scroll-geometry';
import { VirtualRows } from '@/components/ui/virtual-rows';
import { Follower } from '../follower';
import { type Gutters, LOG_ROW_HEIGHT, LogRow } from './log-row';
import { type LogScope, type LogTail, useLogWindow } from './queries';

interface LogLinesProps {
  scope: LogScope;
  tail: LogTail;
  gutters: Gutters;
  /** The position to open at, in place of the end. */
  marked: number | undefined;
}

export function LogLines(props: LogLinesProps): ReactNode {
  const { tail, gutters, marked } = props;
  const isWide = useWideScreen();
  // Lines wrap on a narrow screen, as long as the log is short enough to be drawn whole.
  if (isWide || tail.from > 0 || marked !== undefined) return <VirtualLines {...props} />;
  return (
    <Follower isLive label="Log lines">
      <div className="font-mono text-xs leading-5">
        {tail.lines.map((line) => (
          <LogRow key={line.number} line={line} wraps {...gutters} />
        ))}
      </div>
    </Follower>
  );
}

function VirtualLines(props: LogLinesProps): ReactNode {
  const [following, setFollowing] = useState(props.marked === undefined);
  return (
    <>
      <VirtualRows
        wide
        label="Log lines"
        count={props.tail.total}
        rowHeight={LOG_ROW_HEIGHT}
        reveal={props.marked}
        following={following}
        onFollowingChange={setFollowing}
        className="font-mono text-xs leading-5"
      >
        {(range) => <Rows {...props} range={range} />}
      </VirtualRows>
      {!following && <JumpToEnd onClick={() => setFollowing(true)} />}
    </>
  );
}

function Rows({ scope, tail, gutters, marked, range }: LogLinesProps & { range: RowRange }): ReactNode {
  const { data: window, error, refetch } = useLogWindow(scope, range, tail);
  return indexesOf(range).map((position) => {
    const line = tail.lines[position - tail.from] ?? window?.lines[position - window.from];
    if (line) return <LogRow key={position} line={line} marked={position === marked} {...gutters} />;
    return (
      <div key={position} className="flex h-5 items-center px-4">
        {error && position % 10 === 0 ? (
          <button type="button" onClick={() => refetch()} className="font-sans text-bad hover:underline">
            {messageOf(error)} Try again
          </button>
        ) : (
          <span className="h-2 w-72 rounded-full bg-hover" />
        )}
      </div>
    );
  });
}

import { memo, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { formatClock, formatExactTime } from '@/components/ui/format';
import type { LogLine } from '@/lib/run/log';
import { piecesOf } from './ansi';

export const LOG_ROW_HEIGHT = 20;

/** In characters. */
export interface Gutters {
  numberWidth: number;
  stepWidth: number;
}

interface LogRowProps extends Gutters {
  line: LogLine;
  search?: string;
  marked?: boolean;
  /** Only for a short list: the whole log needs rows of one height. */
  wraps?: boolean;
  /** Makes the line's number a way to its place in the whole log. */
  onReveal?: (number: number) => void;
}

export const LogRow = memo(function LogRow(props: LogRowProps): ReactNode {
  const { line, search = '', onReveal } = props;
  const system = line.stream === 'system';
  const heal = system && line.text.startsWith('[self-heal]');
  // A name that does not fit is cut before its index, which tells the elements of a fan-out apart.
  const [name = ''] = line.step.split('[', 1);
  const numberStyle = { width: `${props.numberWidth}ch` };
  return (
    <div
      data-line={line.number}
      className={cn(
        'flex gap-2 border-transparent border-l-2 px-2 hover:bg-hover md:gap-3 md:pr-4 md:pl-3.5',
        props.wraps ? 'wrap-anywhere whitespace-pre-wrap' : 'h-5 whitespace-pre',
        system && 'text-muted',
        line.stream === 'stderr' && 'border-warn/40',
        heal && 'border-heal bg-heal/8 font-medium text-heal hover:bg-heal/12',
        props.marked && 'border-accent bg-accent/12',
      )}
    >
      <span className="flex h-5 shrink-0 select-none gap-2 md:gap-3 whitespace-pre font-normal text-faint">
        {onReveal ? (
          <button
            type="button"
            aria-label={`Show line ${line.number + 1} in the whole log`}
            title="Show it in the whole log"
            onClick={() => onReveal(line.number)}
            style={numberStyle}
            className="text-right text-accent hover:underline"
          >
            {line.number + 1}
          </button>
        ) : (
          <span style={numberStyle} className="text-right">
            {line.number + 1}
          </span>
        )}
        <span title={formatExactTime(line.at)} className="max-md:hidden">
          {formatClock(line.at)}
        </span>
        <span
          title={`${line.step}, attempt ${line.attempt}, ${line.stream}`}
          // Without some slack, rounding cuts a name that just fits.
          style={{ width: `${props.stepWidth * 1.02}ch` }}
          className="flex overflow-hidden text-muted max-md:max-w-[10.5ch]"
        >
          <span className="truncate">{name}</span>
          {line.step.slice(name.length)}
        </span>
      </span>
      <span className="min-w-0">
        {piecesOf(line.text, search).map(({ text, style, matched }, index) => {
          const Tag = matched ? 'mark' : 'span';
          return (
            <Tag key={index} style={style} className={matched ? 'rounded-xs bg-warn/30 text-inherit' : undefined}>
              {text}
            </Tag>
          );
        })}
      </span>
    </div>
  );
});

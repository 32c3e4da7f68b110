import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { LogRow } from '@/components/runs/log/log-row';
import { runPath } from '@/components/runs/run-path';
import { Link } from '@/components/ui/link';
import { scrollable } from '@/components/ui/scrollable';
import { Section } from '@/components/ui/section';
import type { StepCase } from '@/lib/review/review';

export function LogTail({ stepCase }: { stepCase: StepCase }): ReactNode {
  const { log } = stepCase;
  const query = useQuery(api.logs.read.queryOptions(log, { enabled: log.limit > 0 }));
  if (log.limit === 0 || query.data?.lines.length === 0) return null;
  const whole = (
    <Link href={`${runPath(stepCase.run, stepCase.step)}&pane=log`} className="text-accent text-xs hover:underline">
      Whole log
    </Link>
  );
  return (
    <Section title="End of the log" aside={whole}>
      {/* Reversed, so that it opens at its end. */}
      <div
        ref={scrollable}
        className="flex max-h-64 flex-col-reverse overflow-auto rounded-lg border bg-sunken py-1.5 font-mono text-xs leading-5"
      >
        <Loaded query={query} what="the log" skeletonRows={2}>
          {({ lines }) => (
            <div>
              {lines.map((line) => (
                <LogRow
                  key={line.number}
                  line={line}
                  numberWidth={String((lines.at(-1)?.number ?? 0) + 1).length}
                  stepWidth={0}
                  wraps
                />
              ))}
            </div>
          )}
        </Loaded>
      </div>
    </Section>
  );
}

import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Section } from '@/components/ui/section';
import { Entry } from '@/components/ui/value-tree';
import { textOf } from '@/lib/json';
import { type ConfigValue, reportConfig } from '@/lib/routine/config';
import type { Run } from '../use-run';

const MAX_OVERRIDDEN_LENGTH = 200;

/** The config that the run pinned, under where each value came from. With `agent`, only that agent's own. */
export function RunConfig({ run, agent }: { run: Run; agent?: string }): ReactNode {
  const { project, agents } = reportConfig(run.snapshot.routine, run.snapshot.config);
  const ofAgents = Object.entries(agents).filter(([name]) => agent === undefined || name === agent);
  const levels = [
    ...(agent === undefined ? [{ title: 'Project', values: project, changed: run.changedConfig }] : []),
    ...ofAgents.map(([name, values]) => ({ title: `Agent ${name}`, values, changed: [] })),
  ].filter(({ values }) => Object.keys(values).length > 0);
  if (levels.length === 0) return null;
  return (
    <Section title="Config" aside={<span className="text-2xs text-faint">As pinned when the run started</span>}>
      <div className="divide-y overflow-hidden rounded-lg border bg-sunken text-xs">
        {levels.map((level) => (
          <Level key={level.title} {...level} />
        ))}
      </div>
    </Section>
  );
}

interface LevelProps {
  title: string;
  values: Record<string, ConfigValue>;
  /** The keys that a new run would find otherwise. */
  changed: string[];
}

function Level({ title, values, changed }: LevelProps): ReactNode {
  return (
    <section aria-label={title} className="py-2 pr-3 pl-1.5">
      <h4 className="flex justify-between gap-3 pb-1 pl-1.5">
        <span className="truncate font-medium">{title}</span>
        <span className="truncate text-faint">{Object.values(values)[0]?.source}</span>
      </h4>
      {Object.entries(values).map(([key, { value, overrides }]) => (
        <div key={key} className="flex items-start gap-2">
          <div className="min-w-0 flex-1 font-mono leading-5">
            <Entry name={key} value={value} />
          </div>
          {changed.includes(key) && (
            <Badge tone="warn" title="A new run would get another value">
              Changed since
            </Badge>
          )}
          {overrides !== undefined && (
            <Badge tone="neutral" title={`The project has ${textOf(overrides).slice(0, MAX_OVERRIDDEN_LENGTH)}`}>
              Overrides the project
            </Badge>
          )}
        </div>
      ))}
    </section>
  );
}

import { LIBRARY_GROUPS, type LibraryGroup } from '@/lib/library';
import type { Routine } from '@/lib/routine/model';
import { cronInWords } from '@/lib/schedule/words';
import type { Trigger } from '@/lib/triggers/trigger';
import { entryNames, filesOf, type LibraryEntry, readEntry, withUsed } from '@/server/project/library';
import { checkSources, type Project } from '@/server/project/project';
import { arrange, asSources, isDefinitionPath } from '@/server/project/texts';
import { canReachModel } from '../launch/models';

/** What someone who chooses an entry needs to know of it, and of the entries that come with it. */
export interface EntrySummary {
  name: string;
  title: string;
  group: LibraryGroup;
  summary: string;
  /** The other entries that are installed with it. */
  uses: string[];
  needs: { model: boolean; secrets: string[]; optionalSecrets: string[]; programs: string[] };
  /** How its routines start with nobody asking, in words. */
  starts: string[];
}

interface Described {
  about: EntrySummary;
  routine: Routine;
}

// The library is part of the package, so it is checked once.
let catalog: Described[] | undefined;

export function listEntries(): EntrySummary[] {
  catalog ??= describeEntries(entryNames());
  const rank = ({ group }: EntrySummary): number => LIBRARY_GROUPS.indexOf(group);
  return catalog.map(({ about }) => about).sort((a, b) => rank(a) - rank(b) || a.title.localeCompare(b.title, 'en'));
}

export function describeEntry(name: string): Described {
  const [described] = catalog?.filter(({ about }) => about.name === name) ?? [];
  return described ?? describe(projectOf([name]), readEntry(name));
}

function describeEntries(names: string[]): Described[] {
  const project = projectOf(names);
  return names.map((name) => describe(project, readEntry(name)));
}

function projectOf(names: string[]): Project {
  const definitions = Object.entries(filesOf(withUsed(names))).filter(([file]) => isDefinitionPath(file));
  return checkSources('', arrange(asSources(Object.fromEntries(definitions)), { text: '', paths: [], files: [] }));
}

function describe(project: Project, { name, title, group }: LibraryEntry): Described {
  const routineOf = (wanted: string): Routine => {
    const routine = project.routines.get(wanted)?.routine;
    if (!routine) throw new Error(`The library's routine "${wanted}" has errors.`);
    return routine;
  };
  const routine = routineOf(name);
  const entries = withUsed([name]);
  const routines = entries.map((entry) => routineOf(entry.name));
  const { optionalSecrets = [], triggers = [] } = routine;
  const hookSecrets = triggers.flatMap((trigger) => (trigger.type === 'webhook' && trigger.secret) || []);
  const about = {
    name,
    title,
    group,
    summary: routine.description ?? '',
    uses: entries.map((entry) => entry.name).filter((other) => other !== name),
    needs: {
      model: canReachModel(project, routine),
      secrets: [...routine.secrets.filter((secret) => !optionalSecrets.includes(secret)), ...hookSecrets],
      optionalSecrets,
      programs: [...new Set(entries.flatMap((entry) => entry.needs))],
    },
    starts: routines.flatMap(startsOf),
  };
  return { about, routine };
}

function startsOf({ name, schedule, triggers = [] }: Routine): string[] {
  const onSchedule = schedule ? [`on a schedule: ${cronInWords(schedule.cron)} (${schedule.timezone})`] : [];
  return [...onSchedule, ...triggers.map(triggerInWords)].map((when) => `${name} starts ${when}`);
}

function triggerInWords(trigger: Trigger): string {
  if (trigger.type === 'webhook') return 'when its webhook is called';
  return trigger.type === 'event' ? `on the event ${trigger.name}` : `when ${trigger.name} ends`;
}

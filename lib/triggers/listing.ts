import type { Finding } from '@/lib/finding';
import { Report } from '@/lib/report';
import type { RoutineDraft } from '@/lib/routine/draft';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { describeLoop, loopThrough, type Wiring } from './loops';
import type { TriggerDraft } from './read';
import { wiringOf } from './rules';

/** What a project keeps of a routine's triggers and events, even while its file has errors. */
export interface Listing extends Wiring {
  named: Pick<TriggerDraft, 'source' | 'name'>[];
}

export function listingOf(draft: RoutineDraft): Listing {
  return { ...wiringOf(draft), named: draft.triggers.map(({ source, name }) => ({ source, name })) };
}

interface ListedFile {
  name: string;
  source: string;
  findings: Finding[];
  listing?: Listing;
}

/** Adds the warnings that no file shows by itself: a loop through several routines, or a routine that is not there. */
export function withTriggerWarnings<File extends ListedFile>(files: File[]): File[] {
  const wirings = new Map(files.flatMap(({ name, listing }) => (listing ? [[name, listing] as const] : [])));
  const names = files.map(({ name }) => name);
  return files.map((file) => {
    if (!file.listing?.named.length) return file;
    const report = new Report(file.source);
    for (const { source, name } of file.listing.named) {
      if (!source || !name) continue;
      const loop = loopThrough(file.name, source, wirings);
      // The file's own check has found a loop of one.
      if (loop && loop.length > 2) report.warning('trigger-loop', name.range, describeLoop(loop));
      if (source.type !== 'routine' || names.includes(source.name)) continue;
      const message = `There is no routine "${source.name}", so this trigger never fires.`;
      reportUnknown(report, 'unknown-name', message, { word: source.name, range: name.range, candidates: names });
    }
    const warnings = report.findings.map((finding): Finding => ({ ...finding, severity: 'warning' }));
    return warnings.length > 0 ? { ...file, findings: [...file.findings, ...warnings] } : file;
  });
}

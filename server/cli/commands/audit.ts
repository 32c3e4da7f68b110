import { once } from 'node:events';
import { AUDIT_COLUMNS, type AuditEntry, type Way } from '@/lib/audit/entry';
import { sentenceOf } from '@/lib/audit/sentences';
import { pagesOf } from '@/lib/pages';
import { localTimeZone } from '@/lib/time-zone';
import { EXPORT_FORMATS } from '@/server/services/export-formats';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { harmless, printJson, table } from '../terminal';

const DEFAULT_LIMIT = 50;

interface AuditOptions extends CommonOptions {
  person?: string;
  action?: string;
  subject?: string;
  via?: Way;
  text?: string;
  from?: string;
  to?: string;
  starts: boolean;
  export?: keyof typeof EXPORT_FORMATS;
  limit?: number;
}

export async function audit(options: AuditOptions): Promise<number> {
  const { person, action, subject, via, text, from, to } = options;
  const starts = options.starts ? undefined : ('hidden' as const);
  const filter = { person, action, subject, via, text, from, to, starts, time_zone: localTimeZone() };
  const format = options.export && EXPORT_FORMATS[options.export];
  const entries: AuditEntry[] = [];
  await withClient(options, async (client) => {
    let head = format?.head(AUDIT_COLUMNS) ?? '';
    const limit = options.limit ?? (format ? Number.POSITIVE_INFINITY : DEFAULT_LIMIT);
    for await (const items of pagesOf((place) => client.audit.list.query({ ...filter, ...place }), limit)) {
      if (!format) entries.push(...items);
      else if (!process.stdout.write(head + items.map((entry) => format.line(AUDIT_COLUMNS, entry)).join('')))
        await once(process.stdout, 'drain');
      head = '';
    }
  });
  if (options.json) printJson(entries);
  else if (entries.length > 0) console.log(table([['TIME', 'BY WAY OF', 'WHAT HAPPENED'], ...entries.map(rowOf)]));
  else if (!format) console.log('No entry matches.');
  return EXIT.succeeded;
}

function rowOf(entry: AuditEntry): string[] {
  const words = sentenceOf(entry).map(({ text }) => text);
  // Swedish writes a local time as ISO 8601 does. A line break in a name must not pose as another entry.
  return [new Date(entry.at).toLocaleString('sv'), entry.via, harmless(words.join('').replaceAll('\n', ' '))];
}

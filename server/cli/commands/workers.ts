import { formatDuration } from '@/lib/duration';
import { describeLoad } from '@/lib/workers/worker';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { harmless, printJson, table } from '../terminal';

const HEADINGS = ['NAME', 'KIND', 'STATE', 'RUNNING', 'LABELS', 'HOST', 'VERSION', 'SEEN'];

export async function listWorkers(options: CommonOptions): Promise<number> {
  const workers = await withClient(options, (client) => client.workers.list.query());
  const rows = workers.map((worker) => {
    const { name, kind, state, labels, host, version, seen_at } = worker;
    const seen = state === 'lost' ? `${formatDuration(Date.now() - Date.parse(seen_at))} ago` : 'now';
    return [name, kind, state, describeLoad(worker), labels.join(), host, version, seen].map((cell) => harmless(cell));
  });
  if (options.json) printJson(workers);
  else if (rows.length > 0) console.log(table([HEADINGS, ...rows]));
  else console.log('No server or worker is running. Start "routinely serve" or "routinely worker".');
  return EXIT.succeeded;
}

import { describePruned, describeRetention } from '@/lib/retention';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { printJson } from '../terminal';

export function prune(options: CommonOptions & { dryRun?: boolean; confirm?: boolean }): Promise<number> {
  return withClient(options, async (client) => {
    if (options.dryRun) {
      const preview = await client.retention.preview.query();
      const advice = preview.isConfirmed ? '' : '\nNothing is pruned until "routinely prune --confirm".';
      if (options.json) printJson(preview);
      else
        console.log(`Keeping ${describeRetention(preview.retention)} would prune ${describePruned(preview)}.${advice}`);
      return EXIT.succeeded;
    }
    const { retention = {} } = await client.retention.status.query();
    if (options.confirm) await client.retention.confirm.mutate(retention);
    const pruned = await client.retention.prune.mutate();
    if (options.json) printJson({ ...pruned, retention });
    else console.log(`Pruned ${describePruned(pruned)}, keeping ${describeRetention(retention)}.`);
    return EXIT.succeeded;
  });
}

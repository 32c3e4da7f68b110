import type { TrustItem } from '@/lib/trust/definition';
import type { Project } from '@/server/project/project';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { listTrust } from './trust';

/** Writes an entry for each definition whose trust `change` turns. Its lines stay out, since they may hold a token. */
export async function changeTrust(
  app: App,
  actor: Actor,
  change: (project: Project) => TrustItem[],
): Promise<TrustItem[]> {
  const project = await app.project();
  const wasTrusted = new Set(listTrust(project).flatMap(({ id, trusted }) => (trusted ? id : [])));
  const items = change(project);
  for (const { id, title, source, trusted } of items) {
    if (Boolean(trusted) === wasTrusted.has(id)) continue;
    await audit(app, actor, {
      action: trusted ? 'trust.granted' : 'trust.revoked',
      subject: source,
      detail: { what: title, hash: id },
    });
  }
  return items;
}

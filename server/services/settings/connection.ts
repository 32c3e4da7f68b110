import { formatDuration } from '@/lib/duration';
import { ladderOf } from '@/lib/providers/models';
import { findProvider, type ProviderSources } from '@/server/platform/provider';

export interface ConnectionTest {
  ok: boolean;
  message: string;
}

/** Tries each of a provider's models, or of the default provider's. */
export async function testConnection(name: string | undefined, sources: ProviderSources): Promise<ConnectionTest> {
  const provider = findProvider(name, sources);
  if ('problem' in provider) return { ok: false, message: provider.problem };
  const models = ladderOf(provider.profile, provider.model ?? 'auto');
  if (models.length === 0) return { ok: false, message: 'This provider has no usual model. Set ANTHROPIC_MODEL.' };

  const { probeModel } = await import('@/server/agents/model/probe');
  const startedAt = Date.now();
  const results = await Promise.all(
    models.map(async (model) => ({ model, ...(await probeModel(provider.endpoint, model)) })),
  );
  const faults = [...new Set(results.map(({ fault }) => fault))];
  if (faults.length > 1) {
    return { ok: false, message: results.map(({ model, fault }) => `${model}: ${fault ?? 'answered.'}`).join('\n') };
  }
  if (faults[0]) return { ok: false, message: faults[0] };
  const names = results.map(({ model, answeredAs }) =>
    answeredAs && !answeredAs.startsWith(model) ? `${model} (as ${answeredAs})` : model,
  );
  return { ok: true, message: `Connected. ${names.join(', ')} answered in ${formatDuration(Date.now() - startedAt)}.` };
}

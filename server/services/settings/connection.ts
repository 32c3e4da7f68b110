import { formatDuration } from '@/lib/duration';
import { ladderOf } from '@/lib/providers/models';
import { keySecretOf } from '@/lib/providers/presets';
import { checkRoutine } from '@/lib/routine/check';
import type { Snapshot } from '@/lib/routine/model';
import { replay } from '@/lib/run/reducer';
import { stepOf } from '@/lib/run/state';
import { drive } from '@/server/engine/drive';
import { memoryJournal } from '@/server/engine/journal/memory';
import type { Engine } from '@/server/engine/run-context';
import { newRunId } from '@/server/engine/run-id';
import { findProvider, type Provider, type ProviderSources } from '@/server/platform/provider';
import { Vault } from '@/server/platform/secrets/vault';

// The test is a run that is stored nowhere, so it sends just what a model step would, and masks the key as a run does.

export interface ConnectionTest {
  ok: boolean;
  message: string;
}

/** Asks each of a provider's models for one word. */
export async function testConnection(engine: Engine, name: string, sources: ProviderSources): Promise<ConnectionTest> {
  const provider = findProvider(name, sources);
  if ('problem' in provider) return { ok: false, message: provider.problem };
  const models = ladderOf(provider.profile, provider.model ?? 'auto');
  if (models.length === 0) return { ok: false, message: 'This provider has no usual model. Set ANTHROPIC_MODEL.' };

  const snapshot = snapshotFor(provider, models);
  const secret = keySecretOf(provider.profile);
  const key = secret && sources.secret(secret);
  const vault = new Vault().accept({ secrets: secret && key ? { [secret]: key } : {}, provider: sources.environment });
  const journal = memoryJournal({ canPark: false, onEntry: () => {} });
  const run = { id: newRunId(), trigger: 'page', snapshot, inputs: {}, vault: vault.contents, events: [] };
  const startedAt = performance.now();
  await drive(run, journal, engine, { hasMail: false }).finished;
  const took = formatDuration(Math.round(performance.now() - startedAt));

  const state = replay(snapshot.routine, journal.events);
  const results = models.map((model, index) => {
    const { attempts, error } = stepOf(state, `model-${index}`);
    const failure = attempts.at(-1)?.failure ?? error;
    const answeredAs = attempts.flatMap(({ effects }) => effects.flatMap(({ usage }) => usage?.model ?? []))[0];
    // A model that thinks past the short limit, or declines, has answered all the same.
    const isFault = failure && (!answeredAs || !/^(resource|contract|outcome)\./.test(failure.type ?? ''));
    const label = answeredAs && !answeredAs.startsWith(model) ? `${model} (as ${answeredAs})` : model;
    return { model, label, fault: isFault ? failure.message : undefined };
  });
  const working = results.filter(({ fault }) => !fault).map(({ label }) => label);
  if (working.length === models.length)
    return { ok: true, message: `Connected. ${working.join(', ')} answered in ${took}.` };
  const faults = new Set(results.map(({ fault }) => fault));
  const lines =
    faults.size === 1 ? [...faults] : results.map(({ model, fault }) => `${model}: ${fault ?? 'answered.'}`);
  return { ok: false, message: lines.join('\n') };
}

function snapshotFor({ name, profile }: Provider, models: string[]): Snapshot {
  const file = 'routines/connection-test.yaml';
  const source = JSON.stringify({
    agents: models.map((model, index) => ({
      name: `model-${index}`,
      role: 'Reply with OK.',
      model,
      max_turns: 1,
      max_tokens: 256,
    })),
    workflow: models.map((_, index) => ({
      step: `model-${index}`,
      agent: `model-${index}`,
      inputs: { task: 'Reply with OK.' },
      // Ollama may have to load the model first.
      timeout: '60s',
      heal: false,
      continue_on_error: true,
    })),
  });
  const { routine, findings } = checkRoutine(source, { file, agents: new Map() });
  if (!routine) throw new Error(findings[0]?.message);
  const permissions = { allow: [], ask: [], deny: [] };
  const providers = { providers: { [name]: profile }, defaultProvider: name };
  return {
    routine,
    file,
    source,
    config: {},
    networkAllow: [],
    healing: { rules: [], rootCauses: {}, ignoreList: [] },
    models: { ...providers, memory: '', permissions, hooks: [], mcpServers: {}, skills: [], notices: [] },
  };
}

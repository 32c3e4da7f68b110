import { ENVIRONMENT_PROVIDER } from '@/lib/providers/profile';
import type { Report } from '@/lib/report';
import type { RoutineDraft } from '@/lib/routine/draft';
import type { AgentDefinition } from '@/lib/routine/model';
import { didYouMean } from '@/lib/routine/suggest';
import { reportUnknown } from '@/lib/routine/unknown-name';

const ADVICE = 'Add it under "providers" in routinely.yaml, or in Settings.';

/** An agent of the routine's own is marked where it names the provider, and any other where a step calls it. */
export function checkProviders(report: Report, { agents, steps }: RoutineDraft, providers: string[]): void {
  const candidates = [ENVIRONMENT_PROVIDER, ...providers];
  const unknownIn = (agent: AgentDefinition | undefined) =>
    agent?.kind === 'model' && agent.provider && !candidates.includes(agent.provider) ? agent.provider : undefined;
  for (const { map, definition } of agents) {
    const [word, range] = [unknownIn(definition), map.entries.get('provider')?.value.range];
    if (!word || !range) continue;
    reportUnknown(report, 'unknown-name', `There is no provider "${word}".`, {
      word,
      range,
      candidates,
      otherwise: ADVICE,
    });
  }
  const calls = steps.flatMap(({ agent, agentName, specialists }) =>
    (specialists ?? [agent]).map((agent) => ({ agent, agentName })),
  );
  for (const { agent, agentName } of calls) {
    const word = unknownIn(agent);
    if (!word || !agentName || agents.some(({ definition }) => definition === agent)) continue;
    const hint = didYouMean(word, candidates) || ` ${ADVICE}`;
    report.error(
      'unknown-name',
      agentName.range,
      `${agent?.source} names the provider "${word}", and there is none.${hint}`,
    );
  }
}

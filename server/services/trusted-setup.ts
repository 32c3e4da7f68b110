import type { ModelAgent } from '@/lib/routine/model';
import { type Offered, type Sifted, siftByTrust } from '@/lib/trust/sift';
import { idOf, readTrust } from '@/server/project/trust-store';

/** What a launch may pin of the project's hooks and MCP servers for these agents. It needs no database. */
export function trustedSetup(projectDir: string, offered: Offered, agents: ModelAgent[]): Sifted {
  return siftByTrust(offered, agents, (definition) => readTrust(projectDir, idOf(definition)) !== null);
}

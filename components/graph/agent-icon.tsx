import {
  Box,
  Braces,
  Funnel,
  Globe,
  Hourglass,
  type LucideIcon,
  Radio,
  Shuffle,
  Sparkles,
  SquareTerminal,
  UserCheck,
  Users,
  Workflow,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentDefinition, BuiltInName } from '@/lib/routine/model';
import { hasTemplate } from '@/lib/template/syntax';

const BUILT_INS: Record<string, LucideIcon> = {
  set: Braces,
  filter: Funnel,
  shell: SquareTerminal,
  http: Globe,
  approval: UserCheck,
  team: Users,
  wait: Hourglass,
  emit: Radio,
} satisfies Record<BuiltInName, LucideIcon>;

const KINDS: Record<string, LucideIcon> = { model: Sparkles, routine: Workflow };

export function AgentIcon({ name, kind }: { name: string; kind: AgentDefinition['kind'] | undefined }): ReactNode {
  const Icon = (kind === 'built-in' ? BUILT_INS[name] : kind && KINDS[kind]) ?? (hasTemplate(name) ? Shuffle : Box);
  return <Icon className="size-3.5" strokeWidth={1.75} />;
}

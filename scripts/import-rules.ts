import { isBuiltin } from 'node:module';
import { posix } from 'node:path';

export interface Import {
  specifier: string;
  isType: boolean;
}

/** A folder may import those in later rows, and not its neighbours in the same row. */
const SERVER_LAYERS = [
  ['server/cli/'],
  ['server/runtime'],
  ['server/api/'],
  ['server/services/'],
  ['server/agents/', 'server/healing/'],
  ['server/engine/'],
  ['server/queue/', 'server/project/'],
  ['server/platform/'],
  ['lib/'],
];
const PAGE_LAYERS = [['app/'], ['components/'], ['lib/']];

/** The only places that may import these packages. */
const HOMES: Record<string, string[]> = {
  yaml: ['lib/yaml/'],
  'pg-boss': ['server/queue/'],
  'node:child_process': ['server/platform/spawn', 'server/platform/process/'],
  undici: ['server/platform/http/', 'server/cli/connect'],
};

export function violationOf(file: string, { specifier, isType }: Import): string | undefined {
  const target = specifier.startsWith('.')
    ? posix.join(posix.dirname(file), specifier)
    : specifier.startsWith('@/') && specifier.slice(2);
  if (!target) return isType ? undefined : packageViolation(file, specifier);
  if (target === 'package.json') return undefined;
  if (target.includes('/testing/')) return 'only tests may use test helpers';
  if (file.startsWith('components/ui/') && !target.startsWith('components/ui/')) {
    return /^lib\/[^/]+$/.test(target) ? undefined : 'components/ui knows no domain';
  }
  if (file.startsWith('components/') && target === 'server/api/router') {
    return isType ? undefined : "the pages may use only the router's type";
  }
  const layers = /^(app|components)\//.test(file) ? PAGE_LAYERS : SERVER_LAYERS;
  const [from, to] = [file, target].map((path) => layers.flat().find((folder) => path.startsWith(folder)));
  const rowOf = (folder: string | undefined): number => layers.findIndex((row) => row.includes(folder ?? ''));
  return from && to && (from === to || rowOf(from) < rowOf(to)) ? undefined : `${from ?? file} may not depend on that`;
}

function packageViolation(file: string, specifier: string): string | undefined {
  if (/^(node:)?vm$/.test(specifier)) return 'no text is ever run as JavaScript';
  if (isBuiltin(specifier) && !file.startsWith('server/')) return 'this code also runs in the browser';
  if (file.startsWith('lib/') && /^(react|next)\b/.test(specifier)) return 'lib knows no React';
  const homes = HOMES[specifier.split('/')[0] ?? ''];
  return homes && !homes.some((home) => file.startsWith(home)) ? `that belongs in ${homes.join(' or ')}` : undefined;
}

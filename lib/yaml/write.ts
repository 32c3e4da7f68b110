import { stringify } from 'yaml';
import type { Json } from '@/lib/json';

/** A whole document, with no anchors and no folded lines, so that two of them compare line by line. */
export function toYaml(value: Json): string {
  return stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 });
}

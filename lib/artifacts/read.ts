import type { Report } from '@/lib/report';
import { headOf, readFields } from '@/lib/routine/read/fields';
import { checkName } from '@/lib/routine/read/values';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { hasTemplate } from '@/lib/template/syntax';
import { isNull, type YamlEntry, type YamlMap, type YamlNode, type YamlScalar } from '@/lib/yaml/tree';
import {
  ARTIFACT_KEYS,
  ARTIFACT_TYPES,
  type ArtifactType,
  CHECKSUM_NEEDS,
  digestIn,
  isMimeType,
  S3_KEYS,
  type TextKey,
} from './artifact';

export interface ArtifactDraft {
  map: YamlMap;
  name?: YamlScalar;
  type?: ArtifactType;
  description?: string;
  texts: Partial<Record<TextKey, YamlScalar>>;
  value?: YamlNode;
  requires: YamlScalar[];
  requiresEntry?: YamlEntry;
}

const NEEDED: Record<ArtifactType, readonly TextKey[]> = { file: ['path'], memory: [], 's3-object': ['bucket', 'key'] };
const REFUSED: Record<ArtifactType, readonly TextKey[]> = {
  file: S3_KEYS,
  memory: ['path', ...S3_KEYS],
  's3-object': [],
};

export function readArtifact(report: Report, map: YamlMap): ArtifactDraft {
  const { values, entries } = readFields(report, map, ARTIFACT_KEYS, 'An artifact');
  const { name, type: written, description, value, requires = [], ...texts } = values;
  if (name) checkName(report, name, "An artifact's name");
  const type = ARTIFACT_TYPES.find((each) => each === written?.text);
  if (written && !type) {
    const unknown = { word: written.text, range: written.range, candidates: ARTIFACT_TYPES };
    const meant = written.text === 's3' ? 's3-object' : undefined;
    reportUnknown(report, 'invalid-value', `There is no type of artifact "${written.text}".`, { ...unknown, meant });
  }

  const missing = type ? NEEDED[type].filter((key) => !entries[key] || isNull(entries[key].value)) : [];
  if (missing.length > 0) {
    const keys = missing.map((key) => `"${key}"`).join(' and ');
    report.error('missing-key', headOf(map), `An artifact of type ${type} needs ${keys}.`);
  }
  for (const key of type ? REFUSED[type] : []) {
    const range = texts[key] && entries[key]?.key.range;
    if (range) report.error('unknown-key', range, `An artifact of type ${type} has no "${key}".`);
  }
  if (!entries.access_key_id !== !entries.secret_access_key) {
    report.error('missing-key', headOf(map), '"access_key_id" and "secret_access_key" go together.');
  }
  checkLiterals(report, texts);
  return { map, name, type, description: description?.text, texts, value, requires, requiresEntry: entries.requires };
}

function checkLiterals(report: Report, texts: ArtifactDraft['texts']): void {
  const check = (node: YamlScalar | undefined, isRight: (text: string) => unknown, needs: string): void => {
    if (node && !hasTemplate(node.text) && !isRight(node.text)) report.error('invalid-value', node.range, needs);
  };
  check(texts.checksum, digestIn, CHECKSUM_NEEDS);
  check(texts.mime_type, isMimeType, 'A media type is written as text/markdown is.');
  check(texts.endpoint, (text) => /^https?:\/\/./.test(text), 'An endpoint starts with http:// or https://.');
  check(texts.path, (text) => /[^/]$/.test(text), 'An artifact is one file. Pack a folder first, with tar or zip.');
  if (texts.secret_access_key && !hasTemplate(texts.secret_access_key.text)) {
    const message = 'Keep this key out of the file: write {{ secrets.NAME }}.';
    report.warning('written-secret', texts.secret_access_key.range, message);
  }
}

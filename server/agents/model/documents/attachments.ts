import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { decodeText } from '@/lib/files/text';
import { isJsonObject, type Json } from '@/lib/json';
import { MEGABYTE } from '@/lib/limits';
import type { JsonSchema, ModelAgent } from '@/lib/routine/model';
import { resolveRef } from '@/lib/routine/schema';
import { formatNumber } from '@/lib/words';
import { invalid, orError, pathFrom, placeOf } from '../tools/define';
import { readWhole } from '../tools/files';
import type { ToolResult, ToolScope } from '../tools/tool';
import { isDocumentName, type MediaSupport, readDocument } from './document';

const MAX_FILES = 20;
const TOTAL_TEXT_LENGTH = 500_000;
/** As base64. */
const TOTAL_MEDIA_BYTES = 14 * MEGABYTE;

/**
 * The files that an agent's inputs name, for its first message. If one cannot be given, the only result is that
 * error, and the call should fail with it.
 */
export async function attachmentsOf(
  agent: Pick<ModelAgent, 'inputSchema'>,
  inputs: Json,
  scope: ToolScope,
  supports: MediaSupport,
): Promise<ToolResult[]> {
  const schema = agent.inputSchema ?? {};
  const paths = [...new Set([...declaredFiles(schema, schema, inputs), ...(await namedDocuments(inputs, scope))])];
  if (paths.length > MAX_FILES) return refusal(`The inputs name ${paths.length} files, and the limit is ${MAX_FILES}.`);
  const results: ToolResult[] = [];
  let [textLength, mediaBytes] = [0, 0];
  for (const path of paths) {
    const result = await orError(scope, () => attachment(path, scope, supports));
    if (result.isError) return [result];
    textLength += result.text.length;
    mediaBytes += result.media?.[0]?.base64.length ?? 0;
    if (textLength > TOTAL_TEXT_LENGTH || mediaBytes > TOTAL_MEDIA_BYTES) {
      const limits = `${formatNumber(TOTAL_TEXT_LENGTH)} characters and ${TOTAL_MEDIA_BYTES / MEGABYTE} MB`;
      return refusal(`With ${path}, the input files pass the limit of ${limits}.`);
    }
    results.push(result);
  }
  return results;
}

function refusal(fault: string): ToolResult[] {
  return [{ text: `${fault} Give the agent the Read tool, and name the files in a sentence.`, isError: true }];
}

function declaredFiles(root: JsonSchema, schema: Json | undefined, value: Json | undefined): string[] {
  const parts = partsOf(root, schema);
  if (typeof value === 'string') return value !== '' && parts.some(({ format }) => format === 'file') ? [value] : [];
  return parts.flatMap(({ items, properties }) => {
    if (Array.isArray(value)) return value.flatMap((item) => declaredFiles(root, items, item));
    if (!isJsonObject(value) || !isJsonObject(properties)) return [];
    return Object.entries(properties).flatMap(([name, property]) => declaredFiles(root, property, value[name]));
  });
}

/** A schema, with all that it refers to or is combined from. */
function partsOf(root: JsonSchema, schema: Json | undefined): JsonSchema[] {
  const parts = new Set([schema].filter(isJsonObject));
  for (const { $ref, allOf, anyOf, oneOf } of parts) {
    const target = typeof $ref === 'string' ? resolveRef(root, $ref) : undefined;
    for (const part of [target, allOf, anyOf, oneOf].flat(1)) if (isJsonObject(part)) parts.add(part);
  }
  return [...parts];
}

/** Any other input that looks like a path stays text. */
async function namedDocuments(inputs: Json, { paths, context }: ToolScope): Promise<string[]> {
  const named: string[] = [];
  for (const value of isJsonObject(inputs) ? Object.values(inputs) : [inputs]) {
    if (typeof value !== 'string' || value.length > 1_024 || /[\0\n]/.test(value) || !isDocumentName(value)) continue;
    const verdict = await paths.check('read', value);
    if (!verdict.ok || !existsSync(verdict.real)) continue;
    const isInside = (folder: string) => !isAbsolute(pathFrom(realpathSync(folder), verdict.real));
    if (isInside(context.workDir) || isInside(context.projectDir)) named.push(value);
  }
  return named;
}

async function attachment(path: string, scope: ToolScope, supports: MediaSupport): Promise<ToolResult> {
  const place = await placeOf('read', path, scope);
  const { text, media } = isDocumentName(place.real)
    ? await readDocument(place, supports, scope.context)
    : { text: decodeText(await readWhole(place, 2 * MEGABYTE)), media: undefined };
  if (text === undefined) throw invalid(`${place.shown} is not UTF-8 text, a PDF, a Word (.docx) file or an image.`);
  if (media) return { text, media };
  const plain = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  return { text: scope.context.conceal(`The text of ${place.shown}:\n\n${plain}`) };
}

import type { CallToolResult, Tool as ListedTool } from '@modelcontextprotocol/client';
import { isJsonObject, type JsonObject } from '@/lib/json';
import { toolPrefixOf, validName } from '@/lib/providers/mcp-server';
import type { JsonSchema } from '@/lib/routine/model';
import { sha256 } from '@/server/platform/hash';
import { imageTypeOf } from '../documents/image';
import type { ToolResult } from '../tools/tool';

const MAX_NAME_LENGTH = 64;
const MAX_DESCRIPTION_LENGTH = 2_048;
const MAX_MEDIA_BASE64 = 5 * 1024 * 1024;

/** A name that the API takes. One that is too long, or that another tool would have too, ends in a hash. */
export function apiNameOf(server: string, tool: string, siblings: string[]): string {
  const name = toolPrefixOf(server) + validName(tool);
  const isShared = tool !== validName(tool) && siblings.some((it) => it !== tool && validName(it) === validName(tool));
  if (name.length <= MAX_NAME_LENGTH && !isShared) return name;
  const suffix = `_${sha256(`${server}\n${tool}`).slice(0, 8)}`;
  return name.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
}

export function descriptionOf({ description, title, name }: ListedTool): string {
  return (description || title || name).slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed();
}

/** The API refuses alternatives at a schema's root, so their fields become optional ones. The server still checks. */
export function inputSchemaOf({ inputSchema }: ListedTool): JsonSchema {
  const { $schema, $id, anyOf, oneOf, allOf, ...schema } = inputSchema as JsonObject;
  const branches = [anyOf, oneOf, allOf].flat().filter(isJsonObject);
  const fields = [...branches, schema].map(({ properties }) => (isJsonObject(properties) ? properties : {}));
  return { ...schema, type: 'object', properties: Object.assign({}, ...fields) };
}

export function resultOf({ content = [], structuredContent, isError }: CallToolResult): ToolResult {
  const media: NonNullable<ToolResult['media']> = [];
  const attach = (base64: string, named = 'unknown') => {
    const mediaType = named === 'application/pdf' ? named : imageTypeOf(Buffer.from(base64.slice(0, 16), 'base64'));
    if (!mediaType) return `[Left out: data of the type ${named}, which a model cannot read.]`;
    if (base64.length > MAX_MEDIA_BASE64) return `[Left out: ${mediaType} over the limit of 5 MB.]`;
    media.push({ mediaType, base64 });
    return `[Attached: ${mediaType}]`;
  };
  const parts = content.map((block) => {
    if (block.type === 'text') return block.text;
    if (block.type === 'resource_link') return `${block.name}: ${block.uri}`;
    if (block.type !== 'resource') return attach(block.data, block.mimeType);
    const { resource } = block;
    return `${resource.uri}\n${'text' in resource ? resource.text : attach(resource.blob, resource.mimeType)}`;
  });
  // A server should repeat its structured result as text, but need not.
  if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
    parts.push(JSON.stringify(structuredContent));
  return {
    text: parts.join('\n') || 'The tool gave no output.',
    ...(isError && { isError }),
    ...(media.length > 0 && { media }),
  };
}

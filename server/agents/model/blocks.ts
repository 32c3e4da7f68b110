import type { DocumentBlockParam, ImageBlockParam, TextBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { Media } from '@/lib/conversation/record';
import type { CallContext } from '@/server/engine/agent';
import type { ModelChoice } from './models';

type Block = TextBlockParam | ImageBlockParam | DocumentBlockParam;

const IMAGE_TYPES = ['image/jpeg', 'image/png', 'image/gif', 'image/webp'] as const;
const BYTES_PER_TOKEN = 4;
/** About what a full-sized image or a page costs, which has little to do with its bytes. */
const MEDIA_TOKENS = 1_600;

/** A text with its images and documents, as far as the provider takes them. */
export function blocksOf(
  { text, media = [] }: { text: string; media?: Media[] },
  { supports }: ModelChoice,
  context: CallContext,
): Block[] {
  const files = media.map(({ mediaType, base64: data }): Block => {
    const leftOut = (why: string): Block => ({ type: 'text', text: `[A file is left out: ${why}.]` });
    if (context.conceal(data) !== data) return leftOut('it holds a secret');
    const media_type = IMAGE_TYPES.find((type) => type === mediaType);
    if (media_type && supports.images) return { type: 'image', source: { type: 'base64', media_type, data } };
    if (mediaType === 'application/pdf' && supports.documents) {
      return { type: 'document', source: { type: 'base64', media_type: mediaType, data } };
    }
    return leftOut(`this model does not take ${mediaType}`);
  });
  return text.trim() ? [{ type: 'text', text: context.conceal(text).toWellFormed() }, ...files] : files;
}

/** A guess at the tokens in any part of a request. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string') return Math.ceil(Buffer.byteLength(value) / BYTES_PER_TOKEN);
  if (typeof value !== 'object' || value === null) return 1;
  if ('type' in value && value.type === 'base64') return MEDIA_TOKENS;
  let size = 0;
  for (const [key, part] of Object.entries(value)) size += key === 'signature' ? 0 : sizeOf(part);
  return size;
}

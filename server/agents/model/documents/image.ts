import { imageMeta } from 'image-meta';
import { MEGABYTE } from '@/lib/limits';
import { invalid, type Place } from '../tools/define';
import { readWhole } from '../tools/files';
import type { ToolResult } from '../tools/tool';

// The Messages API's limits: 5 MB as base64. An image that it refuses would stay in the history, and fail every turn.
const IMAGE_BYTES = 3.75 * MEGABYTE;
const MAX_SIDE = 8_000;
const SIGNATURES = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};

export async function readImage(place: Place, supports: { images: boolean }): Promise<ToolResult> {
  const bytes = await readWhole(place, IMAGE_BYTES);
  if (!supports.images) {
    throw invalid(
      `${place.shown} is an image, and this provider takes none. Use one that does, or describe it in text.`,
    );
  }
  const mediaType = imageTypeOf(bytes);
  const { width, height } = mediaType ? sizeOf(bytes) : {};
  if (!mediaType || !width || !height) throw invalid(`${place.shown} is not a sound PNG, JPEG, GIF or WebP image.`);
  const size = `${width} × ${height} pixels`;
  if (Math.max(width, height) > MAX_SIDE) {
    throw invalid(`${place.shown} has ${size}, and the limit is ${MAX_SIDE} a side. Scale it down.`);
  }
  return { text: `${place.shown} is an image of ${size}.`, media: [{ mediaType, base64: bytes.toString('base64') }] };
}

/** By content, because the API refuses a JPEG that is called a PNG. */
export function imageTypeOf(bytes: Buffer): string | undefined {
  const start = bytes.toString('hex', 0, 12);
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}

function sizeOf(bytes: Buffer): { width?: number; height?: number } {
  try {
    return imageMeta(bytes);
  } catch {
    return {};
  }
}

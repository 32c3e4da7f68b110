export const BOM = '\uFEFF';

/** `RegExp.escape`, which Node 20 lacks. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

import { MODEL_ALIASES } from '@/lib/providers/profile';

const FABLE = 'claude-fable-5-1';
/** Claude 1 to 3, and those of 4 that the API no longer serves. */
const RETIRED = /^claude-([1-3]|instant|(sonnet|opus)-4(-[01])?(-\d{8})?$|sonnet-4-5)/;
const CLAUDE_ID = /^claude-[a-z]+-\d[\d-]*$/;
const OTHER_VENDORS = /^(deepseek|qwen|glm|kimi|minimax)/;

/** The model to ask for, where a foreign file names `written`. `note` says so if that is another. */
export function modelNamed(written: string): { model?: string; note?: string } {
  const name = written.toLowerCase().replace(/\[1m\]$/, '');
  if (name === 'inherit' || name === 'default') return {};
  if (name === 'auto' || MODEL_ALIASES.some((alias) => alias === name)) return { model: name };
  if (name === 'fable') return { model: FABLE };
  if (CLAUDE_ID.test(name) && !RETIRED.test(name)) return { model: name };
  if (OTHER_VENDORS.test(name)) return { model: written };
  const model = MODEL_ALIASES.find((alias) => name.includes(alias));
  const fault = RETIRED.test(name) ? 'is retired' : 'is not the id of a model here';
  return { model, note: `"${written}" ${fault}, so ${model ? `"${model}"` : 'the default model'} is used.` };
}

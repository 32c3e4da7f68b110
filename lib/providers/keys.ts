import type { KeyTable } from '@/lib/routine/keys';

export const PROVIDER_KEYS = {
  kind: { type: 'text', description: 'anthropic, deepseek, qwen, glm, ollama or compatible. Default: its name.' },
  base_url: { type: 'text', description: 'The address of the Messages API, without /v1/messages.' },
  key: { type: 'any', description: 'The secret that holds the key, as "{{ secrets.NAME }}".' },
  models: { type: 'any', description: 'The models for haiku, sonnet and opus, or one model for all three.' },
  prices: { type: 'map', description: 'Model to US dollars for a million tokens.' },
  context_tokens: { type: 'count', description: 'The size of the context window.' },
} as const satisfies KeyTable;

export const ALIAS_KEYS = {
  haiku: { type: 'text', description: 'The cheap model.' },
  sonnet: { type: 'text', description: 'The usual model.' },
  opus: { type: 'text', description: 'The strongest model.' },
} as const satisfies KeyTable;

export const PRICE_KEYS = {
  input: { type: 'text', required: true, description: 'For a million tokens of input.' },
  output: { type: 'text', required: true, description: 'For a million tokens of output.' },
  cache_read: { type: 'text', description: 'For a million tokens read from the cache. Default: that of input.' },
  cache_write: { type: 'text', description: 'For a million tokens written to the cache.' },
} as const satisfies KeyTable;

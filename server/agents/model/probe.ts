import type { Json } from '@/lib/json';
import type { Endpoint } from '@/server/platform/provider';
import { Vault } from '@/server/platform/secrets/vault';
import { providerFailure } from './failure';
import { clientFor } from './turn';

/** Ollama may have to load the model first. */
const PROBE_SECONDS = 60;

/** Asks a model for one word, once, with the client of a real turn. A reply that is cut short counts too. */
export async function probeModel(endpoint: Endpoint, model: string): Promise<{ answeredAs?: string; fault?: string }> {
  const signal = AbortSignal.timeout(PROBE_SECONDS * 1_000);
  const request = { model, max_tokens: 16, messages: [{ role: 'user' as const, content: 'Reply with OK.' }] };
  const stream = clientFor(endpoint).messages.stream(request, { signal });
  let hasBegun = false;
  stream.once('streamEvent', () => {
    hasBegun = true;
  });
  try {
    return { answeredAs: (await stream.finalMessage()).model };
  } catch (error) {
    if (signal.aborted) return { fault: `No answer came in ${PROBE_SECONDS} seconds.` };
    const vault = new Vault();
    vault.learnKeyOf(endpoint, endpoint.keySetting);
    const conceal = <Value extends Json>(value: Value) => vault.mask(value);
    const { message, status, code } = providerFailure(error, endpoint, hasBegun, { conceal });
    const advice =
      (status === 404 && `\nCheck the model's name, and ${endpoint.urlSetting}.`) ||
      ((code === 'ECONNREFUSED' || code === 'ENOTFOUND') && `\nCheck ${endpoint.urlSetting}.`);
    return { fault: message + (advice || '') };
  }
}

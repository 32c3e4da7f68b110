import type { Json } from '@/lib/json';
import { TemplateError } from '@/lib/template/error';
import type { ProviderSettings } from '../provider';
import { computedSecrets } from './computed';
import { encodingsOf } from './encodings';
import { Replacer } from './replacer';

/** What a caller brings to a run, at its start or when resuming it. */
export interface Credentials {
  /** What templates read as `secrets`. */
  secrets: Record<string, string>;
  /** The caller's own model provider. */
  provider?: ProviderSettings;
}

/** What a run keeps encrypted. */
export interface VaultContents extends Credentials {
  /** Every secret that the run has met, in order: stored references name these, so none is ever dropped. */
  known: [name: string, value: string][];
  /** It holds secrets from production's store, which may go only where the published routine sends them. */
  isProduction?: boolean;
  /** It stands in for one whose key was lost, so the run's references lead nowhere. */
  isLost?: boolean;
}

// Data that holds the marker is escaped, so that it can never pose as a reference and be given the secret.
const MARKER = '«secret';
const ESCAPED_MARKER = '«secret\\';
const NUMBER_MARKER = '«secret#»';
const REFERENCE = /«secret(?:\\|:[^»]*»)/g;
const MASK = /«secret:[^«»]*»/g;
const MIN_KEY_LENGTH = 12;
const MAX_COMPUTED_AT_ONCE = 1_000;

/** Swaps a run's secrets and references to them. `reveal(conceal(value))` is always `value`. */
export class Vault {
  /** Rises whenever the contents change. */
  revision = 0;
  readonly #masker = new Replacer();
  readonly #concealer = new Replacer();
  readonly #names = new Set<string>();
  readonly #values = new Set<string>();
  readonly #texts = new Map([[ESCAPED_MARKER, MARKER]]);
  /** For each reference, the name of its secret. */
  readonly #owners = new Map<string, string>();

  constructor(readonly contents: VaultContents = { secrets: {}, known: [] }) {
    this.#concealer.add(MARKER, ESCAPED_MARKER);
    for (const [name, value] of contents.known) this.#index(name, value);
  }

  /** How much of a stream's end to hold back, since a secret may go on in its next piece. */
  get longestText(): number {
    return this.#masker.longest;
  }

  /** Each reference with the text that it stands for, the escape of the marker included. */
  get references(): [reference: string, text: string][] {
    return [...this.#texts];
  }

  /** Templates read these from now on. Values that they replace stay masked. */
  accept({ secrets, provider }: Credentials): this {
    for (const [name, value] of Object.entries(secrets)) this.#learnText(name, value);
    this.learnKeyOf(provider);
    Object.assign(this.contents.secrets, secrets);
    this.contents.provider = provider ?? this.contents.provider;
    this.revision++;
    return this;
  }

  secretsNamed(names: string[]): Credentials['secrets'] {
    return Object.fromEntries(Object.entries(this.contents.secrets).filter(([name]) => names.includes(name)));
  }

  /** Local servers take a placeholder such as "ollama" for a key, and masking that would garble ordinary text. */
  learnKeyOf(
    { apiKey, authToken }: ProviderSettings = {},
    name = apiKey ? 'ANTHROPIC_API_KEY' : 'ANTHROPIC_AUTH_TOKEN',
  ): void {
    const key = apiKey ?? authToken ?? '';
    if (key.length >= MIN_KEY_LENGTH) this.#learnText(name, key);
  }

  /** Makes every text and number in `value` a secret. */
  learn(name: string, value: unknown): void {
    for (const leaf of leavesOf(value, false)) this.#learnText(name, leaf);
  }

  /** Secrets that another run knows. */
  learnAll(known: VaultContents['known']): void {
    for (const [name, value] of known) this.#learnText(name, value);
  }

  /** The secrets that `value` holds, in any encoding. */
  knownIn(value: Json): VaultContents['known'] {
    const names = new Set(this.namesIn(this.mask(value)));
    return this.contents.known.filter(([name]) => names.has(name));
  }

  learnComputed(args: unknown[], result: unknown): void {
    const found = new Set<string>();
    for (const text of computedSecrets(leavesOf(args, true), leavesOf(result, true), (text) => this.maskText(text))) {
      if (found.add(text).size <= MAX_COMPUTED_AT_ONCE) continue;
      throw new TemplateError(
        `A filter computed over ${MAX_COMPUTED_AT_ONCE} values from data that holds a secret, which is too many to mask. Keep the secret out of that data.`,
      );
    }
    for (const text of found) this.#learnText('computed', text);
  }

  /** One way, for logs, errors and models. */
  maskText(text: string): string {
    return this.#masker.replace(text);
  }

  mask<Value extends Json>(value: Value): Value {
    return mapLeaves(value, (leaf) => {
      const masked = this.maskText(String(leaf));
      return masked === String(leaf) ? leaf : masked;
    }) as Value;
  }

  /** The inverse of `mask`. It also fills in a reference that came from outside, so the caller must know who may have it. */
  unmask<Value extends Json>(value: Value): Value {
    const fill = (reference: string): string => this.#texts.get(reference) ?? reference;
    return mapLeaves(value, (leaf) => (typeof leaf === 'string' ? leaf.replace(MASK, fill) : leaf)) as Value;
  }

  /** The secrets that `unmask` would put into `value`. */
  namesIn(value: Json): string[] {
    const references = leavesOf(value, true).flatMap((leaf) => leaf.match(MASK) ?? []);
    return [...new Set(references.flatMap((reference) => this.#owners.get(reference) ?? []))];
  }

  conceal(value: Json): Json {
    return mapLeaves(value, (leaf) => {
      const concealed = this.#concealer.replace(String(leaf));
      if (typeof leaf === 'string') return concealed;
      return concealed === String(leaf) ? leaf : NUMBER_MARKER + concealed;
    });
  }

  reveal(value: Json): Json {
    return mapLeaves(value, (leaf) => {
      if (typeof leaf === 'number') return leaf;
      const text = leaf.replace(REFERENCE, (reference) => this.#texts.get(reference) ?? reference);
      return leaf.startsWith(NUMBER_MARKER) ? Number(text.slice(NUMBER_MARKER.length)) : text;
    });
  }

  #learnText(name: string, text: string): void {
    if (text.trim() === '' || this.#values.has(text)) return;
    const plain = name.replace(/[:«»]/g, '');
    const unique = this.#names.has(plain) ? `${plain}#${this.contents.known.length + 1}` : plain;
    this.contents.known.push([unique, text]);
    this.revision++;
    this.#index(unique, text);
  }

  #index(name: string, value: string): void {
    this.#names.add(name);
    this.#values.add(value);
    for (const [label, text] of encodingsOf(value)) {
      if (label !== '' && this.#masker.has(text)) continue;
      const reference = `${MARKER}:${name}${label}»`;
      this.#masker.add(text, reference);
      this.#concealer.add(text, reference);
      this.#texts.set(reference, text);
      this.#owners.set(reference, name);
    }
  }
}

function leavesOf(value: unknown, withKeys: boolean): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  if (typeof value !== 'object' || value === null) return [];
  const parts = withKeys && !Array.isArray(value) ? Object.entries(value).flat() : Object.values(value);
  return parts.flatMap((part) => leavesOf(part, withKeys));
}

function mapLeaves(value: Json, convert: (leaf: string | number) => string | number): Json {
  if (typeof value === 'string' || typeof value === 'number') return convert(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((element) => mapLeaves(element, convert));
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [convert(key), mapLeaves(field, convert)]));
}

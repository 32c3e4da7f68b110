import type { Report } from '@/lib/report';
import { readFields } from '@/lib/routine/read/fields';
import { checkName, readValue } from '@/lib/routine/read/values';
import { reportUnknown } from '@/lib/routine/unknown-name';
import { isNull, type YamlEntry, type YamlMap, type YamlNode, type YamlScalar } from '@/lib/yaml/tree';
import { ALIAS_KEYS, PRICE_KEYS, PROVIDER_KEYS } from './keys';
import { modelOfAlias } from './models';
import { kindAt, PRESETS } from './presets';
import {
  ENVIRONMENT_PROVIDER,
  MODEL_ALIASES,
  PROVIDER_KINDS,
  type Price,
  type ProviderKind,
  type ProviderList,
  type ProviderProfile,
} from './profile';

const SECRET_REFERENCE = /^\{\{\s*secrets\.([A-Za-z_]\w*)\s*\}\}$/;
const MIN_CONTEXT_TOKENS = 2_000;

/** Reads `providers` and `default_provider` of routinely.yaml. */
export function readProviders(report: Report, map: YamlMap | undefined, chosen: YamlScalar | undefined): ProviderList {
  const entries = [...(map?.entries ?? [])];
  const providers = Object.fromEntries(entries.map(([name, entry]) => [name, readProfile(report, entry)]));
  if (chosen && chosen.text !== ENVIRONMENT_PROVIDER && !Object.hasOwn(providers, chosen.text)) {
    reportUnknown(report, 'unknown-name', `There is no provider "${chosen.text}".`, {
      word: chosen.text,
      range: chosen.range,
      candidates: Object.keys(providers),
      otherwise: 'Add it under "providers".',
    });
  }
  return { providers, defaultProvider: chosen?.text };
}

function readProfile(report: Report, { key: name, value }: YamlEntry): ProviderProfile {
  checkName(report, name, "A provider's name");
  if (name.text === ENVIRONMENT_PROVIDER) {
    report.error('invalid-name', name.range, `"${name.text}" stands for the ANTHROPIC_* variables. Choose another.`);
  }
  const subject = `The provider "${name.text}"`;
  const errors = report.errorCount;
  const map = isNull(value) ? undefined : readValue(report, value, 'map', subject);
  const { values } = readFields(
    report,
    map ?? { kind: 'map', entries: new Map(), range: name.range },
    PROVIDER_KEYS,
    subject,
  );
  const baseUrl = values.base_url && readBaseUrl(report, values.base_url);
  const profile: ProviderProfile = {
    kind: readKind(report, values.kind, name, baseUrl),
    baseUrl,
    keySecret: values.key && readKey(report, values.key),
    models: values.models ? readModels(report, values.models) : {},
    prices: Object.fromEntries([...(values.prices?.entries.values() ?? [])].flatMap((at) => readPrice(report, at))),
    contextTokens: values.context_tokens,
  };
  if (report.errorCount > errors) return profile;

  const preset = PRESETS[profile.kind];
  if (!baseUrl && !preset.baseUrl) report.error('missing-key', name.range, `${subject} needs "base_url".`);
  else if (!modelOfAlias(profile, 'sonnet')) {
    report.error('missing-key', name.range, `${subject} needs "models": the name of a model that it serves.`);
  } else if ((profile.contextTokens ?? MIN_CONTEXT_TOKENS) < MIN_CONTEXT_TOKENS) {
    report.error('invalid-value', name.range, `${subject} needs "context_tokens" of at least ${MIN_CONTEXT_TOKENS}.`);
  } else if (values.key && /^ANTHROPIC_(API_KEY|AUTH_TOKEN)$/.test(profile.keySecret ?? '')) {
    if (URL.parse(baseUrl ?? preset.baseUrl ?? '')?.origin === PRESETS.anthropic.baseUrl) return profile;
    const message = `${profile.keySecret} goes only to Anthropic or to ANTHROPIC_BASE_URL. Give this provider a secret of its own.`;
    report.error('invalid-value', values.key.range, message);
  }
  return profile;
}

function readKind(report: Report, node: YamlScalar | undefined, name: YamlScalar, baseUrl?: string): ProviderKind {
  const kind = PROVIDER_KINDS.find((known) => known === (node ?? name).text);
  if (kind) return kind;
  const kinds = PROVIDER_KINDS.join(', ');
  if (node) {
    const unknown = {
      word: node.text,
      range: node.range,
      candidates: [...PROVIDER_KINDS],
      otherwise: `Use one of ${kinds}.`,
    };
    reportUnknown(report, 'invalid-value', `There is no kind of provider "${node.text}".`, unknown);
  } else if (kindAt(baseUrl) === 'anthropic') {
    report.error('missing-key', name.range, `The provider "${name.text}" needs "kind": one of ${kinds}.`);
  }
  return kindAt(baseUrl);
}

function readBaseUrl(report: Report, { text, range }: YamlScalar): string | undefined {
  const url = /^https?:\/\/[^\s{}]+$/i.test(text) ? URL.parse(text) : null;
  const fault =
    (!url && '"base_url" needs a complete address that starts with http:// or https://. It cannot be a template.') ||
    ((url?.username || url?.password || url?.search) &&
      '"base_url" takes no password or query. Put the key in "key".') ||
    (/\/v1(\/messages)?\/?$/.test(text) && '/v1/messages is added to "base_url". End the address before /v1.');
  if (!fault) return text;
  report.error('invalid-value', range, fault);
  return undefined;
}

/** The message never repeats the value, which may be a key. */
function readKey(report: Report, node: YamlNode): string | undefined {
  const name = node.kind === 'scalar' ? SECRET_REFERENCE.exec(node.text.trim())?.[1] : undefined;
  if (name) return name;
  const message =
    'A key is never written in this file. Put it in an environment variable, and write key: "{{ secrets.NAME }}", with the quotes.';
  report.error('written-secret', node.range, message);
  return undefined;
}

function readModels(report: Report, node: YamlNode): ProviderProfile['models'] {
  if (node.kind !== 'map') {
    const model = readValue(report, node, 'text', '"models"')?.text;
    return model ? Object.fromEntries(MODEL_ALIASES.map((alias) => [alias, model])) : {};
  }
  const { values } = readFields(report, node, ALIAS_KEYS, '"models"');
  return Object.fromEntries(
    MODEL_ALIASES.flatMap((alias) => (values[alias]?.text ? [[alias, values[alias].text]] : [])),
  );
}

function readPrice(report: Report, { key, value }: YamlEntry): [string, Price][] {
  const subject = `The price of "${key.text}"`;
  const map = readValue(report, value, 'map', subject);
  if (!map) return [];
  const { values } = readFields(report, map, PRICE_KEYS, subject);
  const [input, output, cacheRead, cacheWrite] = [
    values.input,
    values.output,
    values.cache_read,
    values.cache_write,
  ].map((node) => {
    if (!node) return undefined;
    if (typeof node.value === 'number' && Number.isFinite(node.value) && node.value >= 0) return node.value;
    report.error('invalid-value', node.range, 'A price is a number of US dollars for a million tokens, such as 0.28.');
    return undefined;
  });
  return input === undefined || output === undefined ? [] : [[key.text, { input, output, cacheRead, cacheWrite }]];
}

import type { Finding } from '@/lib/finding';
import { checkErrorType } from '@/lib/heal/rules/error-type';
import { readProviders } from '@/lib/providers/read';
import { Report } from '@/lib/report';
import { parseYaml } from '@/lib/yaml/parse';
import { isNull } from '@/lib/yaml/tree';
import { NETWORK_KEYS, SETTINGS_KEYS } from './keys';
import type { ProjectSettings } from './model';
import { readConfig } from './read/config';
import { readEnvironments } from './read/environments';
import { readFields } from './read/fields';
import { readRetention } from './read/retention';
import { readValue } from './read/values';
import { reportWrittenSecrets } from './rules/written-secrets';

/** Checks `routinely.yaml`. The settings are whatever could be read, errors or not. */
export function checkSettings(text: string): { findings: Finding[]; settings: ProjectSettings } {
  const report = new Report(text);
  const root = parseYaml(report);
  const map = root && !isNull(root) ? readValue(report, root, 'map', 'routinely.yaml') : undefined;
  const values = map ? readFields(report, map, SETTINGS_KEYS, 'routinely.yaml').values : {};
  const hosts = (values.network && readFields(report, values.network, NETWORK_KEYS, '"network"').values.allow) ?? [];
  const variables = values.secrets_from_env ?? [];

  for (const { text: host, range } of hosts) {
    if (/:\/\/|[\s,]/.test(host))
      report.error('invalid-value', range, 'This needs one host, with no scheme, such as db.internal.');
  }
  for (const { text: name, range } of variables) {
    if (!/^[A-Za-z_]\w*$/.test(name))
      report.error('invalid-name', range, 'This needs the name of one variable, such as GITHUB_TOKEN.');
  }
  const ignored = values.ignore_list ?? [];
  for (const entry of ignored) checkErrorType(report, entry, { allowsFamily: true });
  const providers = readProviders(report, values.providers, values.default_provider);
  reportWrittenSecrets(report);
  const config = values.config ? readConfig(report, values.config) : {};
  const settings = {
    config,
    ...(values.environments && { environments: readEnvironments(report, values.environments, config) }),
    networkAllow: hosts.map((host) => host.text),
    secretsFromEnv: variables.map((name) => name.text),
    ignoreList: ignored.map((entry) => entry.text),
    ...providers,
    ...(values.retention && { retention: readRetention(report, values.retention) }),
    ...(values.diagnosis_model && { diagnosisModel: values.diagnosis_model.text }),
  };
  return { findings: report.findings, settings };
}

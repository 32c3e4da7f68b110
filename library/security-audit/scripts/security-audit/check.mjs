import { readFileSync, statSync } from 'node:fs';
import { decode, linesOf } from '../delivery-gate/files.mjs';
import { listFiles } from '../delivery-gate/git.mjs';
import { CannotCheck } from '../delivery-gate/report.mjs';
import { secretIn } from '../delivery-gate/secrets.mjs';
import { DEFAULT_RULES } from './rules.mjs';

const { checkValue } = await import(process.env.ROUTINELY_TOOLS);

const MAX_MEGABYTES = 20;
const TEXT = { type: 'string' };
const TEXTS = { type: 'array', items: TEXT };
const RULE = {
  type: 'object',
  additionalProperties: false,
  required: ['id', 'message', 'change'],
  anyOf: [{ required: ['pattern'] }, { required: ['files'] }],
  properties: {
    id: TEXT,
    pattern: TEXT,
    files: { ...TEXTS, minItems: 1 },
    message: TEXT,
    change: TEXT,
    severity: { enum: ['error', 'warning'] },
  },
};
const SETTINGS = {
  type: 'object',
  additionalProperties: false,
  properties: {
    ignore: TEXTS,
    disable: { type: 'array', items: { enum: DEFAULT_RULES.map(({ id }) => id) } },
    rules: { type: 'array', items: RULE },
  },
};

export default function check({ files, settings }, report) {
  const { ignore, rules } = readSettings(settings ?? {});
  for (const file of listFiles(files, ignore)) {
    const own = rules.filter(({ scope }) => !scope || scope.has(file));
    const flag = ({ severity = 'error', id, message, change }, line) =>
      report.add(severity, id, { file, line }, message, change);
    for (const rule of own) if (!rule.pattern) flag(rule);
    if (statSync(file).size > MAX_MEGABYTES * 2 ** 20) {
      const message = `It is over ${MAX_MEGABYTES} MB, and was not read.`;
      report.warning('too-large', { file }, message, 'Add it to config.security_audit.ignore.');
      continue;
    }
    const text = decode(readFileSync(file));
    if (text.includes('\0')) continue;
    report.checked++;
    for (const [index, line] of linesOf(text).entries()) {
      const kind = secretIn(line);
      const broken = own.filter(({ pattern }) => pattern?.test(line));
      if (kind)
        broken.unshift({
          id: 'secret',
          message: `This looks like ${kind}.`,
          change: 'Revoke it, and read the new one from the environment.',
        });
      for (const rule of broken) if (!line.includes(`audit-allow: ${rule.id}`)) flag(rule, index + 1);
    }
  }
}

function readSettings(settings) {
  const refusal = (message) => new CannotCheck({ file: 'routinely.yaml' }, message, 'Correct that setting.');
  const { ok, problems } = checkValue(SETTINGS, settings, 'config.security_audit');
  if (!ok) throw refusal(problems[0].message);
  const { ignore = [], disable = [], rules = [] } = settings;
  const added = rules.map((rule) => {
    try {
      return { ...rule, pattern: rule.pattern && new RegExp(rule.pattern) };
    } catch {
      throw refusal(`The pattern of the rule "${rule.id}" is not a regular expression.`);
    }
  });
  const all = [...DEFAULT_RULES.filter(({ id }) => !disable.includes(id)), ...added];
  return { ignore, rules: all.map((rule) => ({ ...rule, scope: rule.files && new Set(listFiles(rule.files)) })) };
}

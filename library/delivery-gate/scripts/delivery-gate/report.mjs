import { withoutSecrets } from './secrets.mjs';

const MAX_FINDINGS = 200;
const MAX_TEXT = 500;

/** Ends a check whose subject is missing or unreadable. That is an error, never a pass. */
export class CannotCheck extends Error {
  constructor(place, message, change) {
    super(message);
    Object.assign(this, { place, change });
  }
}

/** A place is `{ file, line }`. Add to `checked` for each thing that was looked at. */
export class Report {
  checked = 0;
  #errors = [];
  #warnings = [];

  constructor(check) {
    this.check = check;
  }

  error(...finding) {
    this.add('error', ...finding);
  }

  warning(...finding) {
    this.add('warning', ...finding);
  }

  add(severity, rule, { file, line = 1 }, message, change) {
    const list = severity === 'warning' ? this.#warnings : this.#errors;
    list.push({ check: this.check, severity, rule, file, line, message, change });
  }

  close() {
    if (this.checked === 0 && this.#errors.length === 0) {
      this.error('cannot-check', { file: '.' }, 'There was nothing to check.', 'Point its inputs at the right files.');
    }
    const all = [...this.#errors, ...this.#warnings];
    const findings = all.slice(0, MAX_FINDINGS);
    if (all.length > MAX_FINDINGS) {
      const message = `${all.length - MAX_FINDINGS} more findings start here.`;
      findings.push({ ...all[MAX_FINDINGS], rule: 'more', message, change: 'Mend those above, and run it again.' });
    }
    return { checked: this.checked, findings: findings.map(printable) };
  }
}

/** Names in a finding come from files, so they may hold anything. */
function printable(finding) {
  const clean = (text) =>
    withoutSecrets(text)
      .replace(/\p{Cc}+/gu, ' ')
      .slice(0, MAX_TEXT);
  return { ...finding, file: clean(finding.file), message: clean(finding.message), change: clean(finding.change) };
}

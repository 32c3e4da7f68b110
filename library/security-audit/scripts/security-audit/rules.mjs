const CODE = ['js', 'mjs', 'cjs', 'jsx', 'ts', 'tsx', 'py', 'rb', 'php'].map((end) => `**/*.${end}`);

// Each is tried on one line at a time. One with no pattern forbids its files outright.
export const DEFAULT_RULES = [
  {
    id: 'key-file',
    files: ['.env', '.env.local', '.env.production', 'id_rsa', 'id_ecdsa', 'id_ed25519', '*.p12', '*.pfx'].map(
      (name) => `**/${name}`,
    ),
    message: 'A file of this name holds credentials, and Git does not ignore it.',
    change: 'Add it to .gitignore. If it was committed, run "git rm --cached" on it and replace what it held.',
  },
  {
    id: 'written-password',
    pattern:
      /(?:password|passwd|secret|api_?key|token)["']?\s{0,9}[:=]\s{0,9}["'](?=[^"'\s]{0,99}\d)[^"'\s$<{]{8,200}["']/i,
    severity: 'warning',
    message: 'A password or key seems to be written out.',
    change: 'Read it from the environment.',
  },
  {
    id: 'tls-off',
    pattern:
      /rejectUnauthorized["']?: ?false|NODE_TLS_REJECT_UNAUTHORIZED\W{1,6}0|\bverify ?= ?False\b|InsecureSkipVerify: +true/,
    message: 'Certificates are not verified.',
    change: 'Remove this, and trust the private CA instead.',
  },
  {
    id: 'eval',
    files: CODE,
    pattern: /(?<![\w.$])eval\(|\bnew Function\(/,
    severity: 'warning',
    message: 'Text is run as code.',
    change: 'Parse it as data instead.',
  },
  {
    id: 'shell-injection',
    files: CODE,
    pattern: /(?<![\w.])exec(?:Sync)?\(`[^`]{0,200}\$\{|\bshell ?= ?True\b/,
    severity: 'warning',
    message: 'A shell reads a command that may hold data.',
    change: 'Pass the arguments as a list, with no shell.',
  },
  {
    id: 'sql-injection',
    files: CODE,
    pattern:
      /\b(?:query|execute)\((?:`(?:select|insert|update|delete)\b[^`]{0,300}\$|f["'](?:select|insert|update|delete)\b[^{]{0,300})\{/i,
    severity: 'warning',
    message: 'A value is written into SQL.',
    change: 'Pass it as a parameter.',
  },
  {
    id: 'piped-installer',
    pattern: /\b(?:curl|wget) [^|]{1,300}\| ?(?:sudo )?(?:ba)?sh\b/,
    severity: 'warning',
    message: 'A download is run unchecked.',
    change: 'Save it, compare its checksum, and then run it.',
  },
];

export const CERTIFICATE_VARIABLES = [
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'NODE_EXTRA_CA_CERTS',
  'CURL_CA_BUNDLE',
  'REQUESTS_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'PIP_CERT',
];
const INHERITED = [
  /^(PATH|HOME|TZ|TMPDIR|LANG|LANGUAGE|LC_[A-Z]+)$/,
  /^(HTTP|HTTPS|ALL|NO)_PROXY$/i,
  new RegExp(`^(${CERTIFICATE_VARIABLES.join('|')})$`),
];

/** What a command may see of this process's environment, which also holds keys and the database's address. */
export function cleanEnvironment(given: Record<string, string>): NodeJS.ProcessEnv {
  const names = Object.keys(process.env).filter((name) => INHERITED.some((pattern) => pattern.test(name)));
  return { ...Object.fromEntries(names.map((name) => [name, process.env[name]])), ...given } as NodeJS.ProcessEnv;
}

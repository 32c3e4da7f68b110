const { SECRET_FORMS } = await import(process.env.ROUTINELY_TOOLS);

// A value that starts like a variable or a placeholder is no password.
const URL_PASSWORD = /(?<=:\/\/[^\s/:@]{0,100}:)(?![$<{%*]|(?:password|pass|secret)@)[^\s/@]{3,200}(?=@)/gi;
const FORMS = [...SECRET_FORMS, ['a password in a URL', URL_PASSWORD]];

/** The kind of secret that a text holds, in words, if it holds one. */
export function secretIn(text) {
  return FORMS.find(([, pattern]) => text.search(pattern) >= 0)?.[0];
}

export function withoutSecrets(text) {
  return FORMS.reduce((rest, [, pattern]) => rest.replace(pattern, '[hidden]'), text);
}

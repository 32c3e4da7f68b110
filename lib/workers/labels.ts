// A run goes to a worker that has all of its labels.

export const LABEL = /^[a-z0-9][a-z0-9._-]{0,62}$/;
export const LABEL_RULE =
  'A label is up to 63 lower-case letters, digits, ".", "_" and "-", and starts with a letter or digit.';

/** Starts the label that stands for a data folder, which no person can write. */
export const FOLDER_MARK = '@';

export const isFolderLabel = (label: string): boolean => label.startsWith(FOLDER_MARK);

export function namedLabels(labels: string[]): string[] {
  return labels.filter((label) => !isFolderLabel(label));
}

export function hasAll(labels: string[], needed: string[]): boolean {
  return needed.every((label) => labels.includes(label));
}

/** `the label "gpu"`, or `the labels "gpu" and "linux"`. */
export function describeLabels(labels: string[]): string {
  const names = new Intl.ListFormat('en-GB').format(labels.map((label) => `"${label}"`));
  return `the ${labels.length === 1 ? 'label' : 'labels'} ${names}`;
}

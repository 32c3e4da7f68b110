export function runPath(id: string, step?: string): string {
  return `/runs/${id}${step === undefined ? '' : `?step=${encodeURIComponent(step)}`}`;
}

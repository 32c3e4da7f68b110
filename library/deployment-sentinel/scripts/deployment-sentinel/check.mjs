const DOWN = /^(?:down|fail|failed|error|unhealthy|out_of_service)$/i;

export default function check({ url, expect, max_failures, answers, failure = '' }, report) {
  report.checked = answers.length;
  // 1.2.1 is found in v1.2.1 but not in 1.2.10, nor "healthy" in "unhealthy".
  const wanted = new RegExp(
    `(?<![\\w.])(?:v(?=\\d))?${expect.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![\\w-]|\\.\\d)`,
  );
  const faults = answers.map((answer) => {
    if (!answer) return `${failure.split('\n')[0].replace(/^.*?probe\[\d+\]: /, '') || 'The request failed'}.`;
    const text = typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body ?? '');
    const status = answer.body?.status ?? text.trim();
    if (DOWN.test(status)) return `It says that its status is "${status}".`;
    return expect && !wanted.test(text) ? `Its answer does not hold "${expect}".` : undefined;
  });
  const bad = faults.filter(Boolean);
  if (bad.length === 0) return;
  const isTolerated = bad.length <= max_failures && !faults.at(-1);
  const message = `${bad.length} of ${answers.length} samples went wrong. ${bad[0]}`;
  const change = isTolerated ? "Look at the service's log." : 'Roll back, or mend the service.';
  // A query or the part before "@" may hold a credential.
  const file = url.replace(/[?#].*|(?<=:\/\/)[^/]*@/g, '');
  report.add(isTolerated ? 'warning' : 'error', 'unhealthy', { file }, message, change);
}

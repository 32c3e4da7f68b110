const DOWN = /^(?:down|fail|failed|error|unhealthy|out_of_service)$/i;

export default function check({ url, expect, max_failures, answers, failure = '' }, report) {
  report.checked = answers.length;
  // So that 1.2.1 is not found in 1.2.10.
  const wanted = new RegExp(`(?<![\\d.])${expect.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![\\w-]|\\.\\d)`);
  const faults = answers.map((answer) => {
    if (!answer) return `${failure.split('\n')[0].replace(/^.*?probe\[\d+\]: /, '') || 'The request failed'}.`;
    if (DOWN.test(answer.body?.status)) return `It says that its status is "${answer.body.status}".`;
    const text = typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body);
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

import { GITHUB_COMMENT, GITHUB_FETCHER, GITHUB_PULL_REQUEST } from './github';
import { SLACK_NOTIFIER } from './slack';

// The routines that every project can call. An agent or a routine of the same name takes the place of one.

export const LIBRARY_ROUTINES = {
  'filter-python': `description: Keeps the repositories whose language is Python.
inputs:
  repos:
    type: array
    description: Repositories, as GitHub's API lists them.
    items: { type: object }
workflow:
  - step: keep
    agent: filter
    inputs:
      items: "{{ inputs.repos }}"
      where: item.language == "Python"
outputs: "{{ workflow.keep.output }}"
`,
  'github-fetcher': GITHUB_FETCHER,
  'github-comment': GITHUB_COMMENT,
  'github-pull-request': GITHUB_PULL_REQUEST,
  'slack-notifier': SLACK_NOTIFIER,
};

// The bundled routines that call GitHub's REST API. The address comes from `config` alone, never from an input or an
// answer, so no data can choose where the token goes.

/** Splitting drops a slash at the end. */
const API = `{{ config.github_api_url | default: 'https://api.github.com' | split: '/' | join: '/' }}`;
const TOKEN = 'inputs.token | default: secrets.GITHUB_TOKEN | default: nil';
const REPO = `${API}/repos/{{ inputs.repo | raw }}`;

const HEADERS = `x-headers: &headers
  accept: application/vnd.github+json
  x-github-api-version: "2022-11-28"
  authorization: "{{ ${TOKEN} | strip | prepend: 'Bearer ' }}"`;

const TOKEN_INPUT = 'token: { type: string, default: null, description: Takes the place of the secret GITHUB_TOKEN. }';
const REPO_INPUT = `repo: { type: string, pattern: '^[\\w-]+/\\.*[\\w-][\\w.-]*$', description: 'The repository, as OWNER/NAME.' }`;
const NEEDS_TOKEN = 'check: inputs.token != nil or secrets.GITHUB_TOKEN != nil';

/** Of the link to the next page only the query is used. It holds a page's number or a cursor. */
const NEXT_QUERY = `previous.headers.link | split: '>; rel="next"' | first | split: '<' | last | split: '?' | last`;
const IS_LAST_PAGE = `(output.headers.link | default: '' | append: ' ' | split: 'rel="next"' | size) == 1`;

/** GitHub refuses a body of more than 65,536 characters. */
const BODY = `{{ inputs.body | truncate: 65000, '… (cut to fit)' }}`;

const ITEMS = 'workflow.pages.output | map: workflow.request.output.list | flatten';

export const GITHUB_FETCHER = `description: Reads a list from GitHub's REST API, through all its pages. By default, your starred repositories.
inputs:
  path:
    type: string
    default: /user/starred
    pattern: '^(/\\.*[^/\\\\?#\\s.][^/\\\\?#\\s]*)+$'
    not: { pattern: '%2[eE]' }
    description: The endpoint, such as /repos/OWNER/NAME/issues.
  query:
    type: object
    default: {}
    additionalProperties: { type: [string, number, boolean] }
    description: Its parameters, such as state or sort.
  per_page: { type: integer, minimum: 1, maximum: 100, default: 100, description: Items in each request. }
  limit: { type: integer, minimum: 1, default: null, description: Stops after this many items. }
  list:
    type: string
    pattern: '^\\w+$'
    default: null
    description: The field that holds the list where the answer is an object, such as items or workflow_runs.
  fields: { type: array, items: { type: string }, default: [], description: Keeps only these fields of each item. }
  ${TOKEN_INPUT}
${HEADERS}
workflow:
  - step: request
    agent: set
    inputs:
      query: >-
        per_page={{ inputs.per_page }}{% for pair in inputs.query %}&{{ pair[0] | url_encode }}={{ pair[1] | url_encode }}{% endfor %}
      list: "body{% if inputs.list != nil %}.{{ inputs.list }}{% endif %}"
      limit: "{{ inputs.limit | default: 1000000 }}"
  - step: pages
    agent: http
    inputs:
      url: >-
        ${API}/{{ inputs.path | remove_first: '/' | raw }}?{{ ${NEXT_QUERY} | default: workflow.request.output.query | raw }}
      headers: *headers
    check: inputs.list == nil or output.body[inputs.list] != nil
    repeat:
      max: 1000
      until: >-
        ${IS_LAST_PAGE} or (index | plus: 1 | times: inputs.per_page) >= workflow.request.output.limit
  - step: narrow
    agent: set
    if: inputs.fields != empty
    inputs:
      items: "{{ ${ITEMS} | pick: inputs.fields }}"
outputs: >-
  {{ workflow.narrow.output.items
  | default: (${ITEMS})
  | slice: 0, workflow.request.output.limit | compact }}
`;

export const GITHUB_COMMENT = `description: Comments on an issue or a pull request. A later call with the same key updates that comment.
inputs:
  ${REPO_INPUT}
  number: { type: integer, minimum: 1, description: The number of the issue or pull request. }
  body: { type: string, minLength: 1, description: The comment in Markdown. }
  key:
    type: string
    pattern: '^\\w+([./-]\\w+)*$'
    maxLength: 100
    default: null
    description: Tells this comment from your others. By default, the name of the calling routine.
  ${TOKEN_INPUT}
concurrency: { key: "{{ inputs.repo }}#{{ inputs.number }}" }
${HEADERS}
workflow:
  - step: comment
    agent: set
    inputs:
      marker: "<!-- routinely:{{ inputs.key | default: trigger.parent.routine | default: 'comment' }} -->"
      text: "${BODY}"
    ${NEEDS_TOKEN}
  - step: pages
    agent: http
    depends_on: [comment]
    inputs:
      url: >-
        ${REPO}/issues/{{ inputs.number }}/comments?{{ ${NEXT_QUERY} | default: 'per_page=100' | raw }}
      headers: *headers
    repeat:
      max: 1000
      until: >-
        ${IS_LAST_PAGE}
  - step: marked
    agent: filter
    inputs:
      items: "{{ workflow.pages.output | map: 'body' | flatten }}"
      where: "item.body | starts_with: workflow.comment.output.marker"
  # Anybody can write the marker, so the author must match too. An app's token (ghs_) has no user to ask for.
  - step: me
    agent: http
    if: "workflow.marked.output != empty and (${TOKEN} | starts_with: 'ghs_') == false"
    inputs: { url: "${API}/user", headers: *headers }
  - step: mine
    agent: filter
    inputs:
      items: "{{ workflow.marked.output }}"
      where: >-
        (workflow.me.status == 'skipped' and item.user.type == 'Bot')
        or (workflow.me.status == 'succeeded' and item.user.id == workflow.me.output.body.id)
  - step: whole
    agent: set
    inputs: { body: "{{ workflow.comment.output.marker }}\\n{{ workflow.comment.output.text }}" }
  - step: create
    agent: http
    if: workflow.mine.output == empty
    inputs:
      url: "${REPO}/issues/{{ inputs.number }}/comments"
      method: POST
      headers: *headers
      body: "{{ workflow.whole.output }}"
  - step: update
    agent: http
    if: workflow.mine.output != empty and (workflow.mine.output.last.body | strip) != (workflow.whole.output.body | strip)
    idempotent: true
    inputs:
      url: "${REPO}/issues/comments/{{ workflow.mine.output.last.id }}"
      method: PATCH
      headers: *headers
      body: "{{ workflow.whole.output }}"
outputs:
  id: "{{ workflow.create.output.body.id | default: workflow.mine.output.last.id }}"
  url: "{{ workflow.create.output.body.html_url | default: workflow.mine.output.last.html_url }}"
  action: "{% if workflow.create.status == 'succeeded' %}created{% elsif workflow.update.status == 'succeeded' %}updated{% else %}unchanged{% endif %}"
`;

export const GITHUB_PULL_REQUEST = `description: Opens a pull request from a branch that is pushed. If one is open already, it gets the title and body.
inputs:
  ${REPO_INPUT}
  head: { type: string, pattern: '^([\\w-]+:)?[^\\s:]+$', description: 'The branch with the changes, or OWNER:BRANCH for a fork.' }
  base: { type: string, minLength: 1, default: null, description: "The branch to merge into. By default, the repository's default branch." }
  title: { type: string, minLength: 1, description: The title. }
  body: { type: string, default: null, description: 'The description in Markdown. Without it, an open pull request keeps its own.' }
  draft: { type: boolean, default: false, description: Opens it as a draft. }
  ${TOKEN_INPUT}
concurrency: { key: "{{ inputs.repo }} {{ inputs.head }}" }
${HEADERS}
workflow:
  - step: wanted
    agent: set
    inputs:
      # Without the owner, GitHub ignores the filter and lists every pull request.
      head: "{% unless inputs.head contains ':' %}{{ inputs.repo | split: '/' | first }}:{% endunless %}{{ inputs.head }}"
      title: "{{ inputs.title | truncate: 256, '…' }}"
      body: "${BODY}"
    ${NEEDS_TOKEN}
  - step: repository
    agent: http
    depends_on: [wanted]
    if: inputs.base == nil
    inputs: { url: "${REPO}", headers: *headers }
  - step: list
    agent: http
    inputs:
      url: "${REPO}/pulls"
      headers: *headers
      query:
        state: open
        head: "{{ workflow.wanted.output.head }}"
        base: &base "{{ inputs.base | default: workflow.repository.output.body.default_branch }}"
  - step: open
    agent: filter
    inputs:
      items: "{{ workflow.list.output.body }}"
      where: "item.head.ref == (inputs.head | split: ':' | last)"
  - step: create
    agent: http
    if: workflow.open.output == empty
    # GitHub refuses a second pull request between the same branches.
    idempotent: true
    inputs:
      url: "${REPO}/pulls"
      method: POST
      headers: *headers
      body:
        head: "{{ workflow.wanted.output.head }}"
        base: *base
        title: "{{ workflow.wanted.output.title }}"
        body: "{{ workflow.wanted.output.body | default: '' }}"
        draft: "{{ inputs.draft }}"
  - step: update
    agent: http
    if: >-
      workflow.open.output != empty and (workflow.open.output.first.title != workflow.wanted.output.title
      or (inputs.body != nil and workflow.open.output.first.body != workflow.wanted.output.body))
    idempotent: true
    inputs:
      url: "${REPO}/pulls/{{ workflow.open.output.first.number }}"
      method: PATCH
      headers: *headers
      body:
        title: "{{ workflow.wanted.output.title }}"
        body: "{{ workflow.wanted.output.body | default: workflow.open.output.first.body | default: '' }}"
outputs:
  number: "{{ workflow.create.output.body.number | default: workflow.open.output.first.number }}"
  url: "{{ workflow.create.output.body.html_url | default: workflow.open.output.first.html_url }}"
  action: "{% if workflow.create.status == 'succeeded' %}created{% elsif workflow.update.status == 'succeeded' %}updated{% else %}unchanged{% endif %}"
`;

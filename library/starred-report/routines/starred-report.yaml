name: starred-report
description: Report on the repositories that you starred on GitHub, by language, with those that are new, archived or idle.

inputs:
  user:
    type: string
    pattern: '^[\w-]+$'
    default: null
    description: Whose stars to read. By default, those of the owner of the secret GITHUB_TOKEN.
  language:
    type: string
    default: null
    description: Only repositories in this language, such as Python.
  idle_days:
    type: integer
    minimum: 1
    default: 730
    description: A repository with no push for this long is listed as idle.

concurrency: 1

agents:
  - name: report-writer
    description: Writes the report in Markdown.
    command: [node, scripts/starred-report/write.mjs]
    idempotent: true
    output_schema:
      type: object
      required: [count, new, unmaintained, markdown, seen]
      properties:
        count: { type: integer }
        new: { type: array, items: { type: string } }
        unmaintained: { type: array, items: { type: string } }
        markdown: { type: string }
        seen: { type: object }

artifacts:
  - { name: seen, type: memory, value: "{{ output.seen }}" }
  - { name: report, type: file, path: out/starred.md, value: "{{ output.markdown }}" }

workflow:
  - step: fetch
    agent: github-fetcher
    inputs:
      path: "{% if inputs.user == nil %}/user{% else %}/users/{{ inputs.user }}{% endif %}/starred"
      fields: [id, full_name, html_url, description, language, stargazers_count, archived, pushed_at]
  - step: write
    agent: report-writer
    inputs:
      repos: "{{ workflow.fetch.output }}"
      user: "{{ inputs.user }}"
      language: "{{ inputs.language }}"
      idle_days: "{{ inputs.idle_days }}"
      at: "{{ run.started_at }}"
      seen: "{{ artifacts.seen.previous }}"
    outputs: [seen, report]

outputs:
  count: "{{ workflow.write.output.count }}"
  new: "{{ workflow.write.output.new }}"
  unmaintained: "{{ workflow.write.output.unmaintained }}"
  report: "{{ artifacts.report.path }}"

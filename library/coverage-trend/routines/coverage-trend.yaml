name: coverage-trend
description: Chart test coverage from run to run, and fail when it drops, naming the files and lines that lost it.

inputs:
  report:
    type: string
    format: file
    default: coverage/lcov.info
    description: An lcov file, or Istanbul's coverage-summary.json. CI can upload it.
  label:
    type: string
    maxLength: 60
    default: null
    description: The name of this point in the chart. By default, the commit.
  max_drop:
    type: number
    minimum: 0
    default: 0.5
    description: The points of line coverage that may be lost since the last run that passed. Raise it once to accept a drop.
  minimum:
    type: number
    minimum: 0
    maximum: 100
    default: 0
    description: The least percentage of lines that must be covered.

# Each run compares with the one before.
concurrency: 1

agents:
  - name: coverage-reader
    description: Adds a coverage report to the history, and draws the chart.
    command: [node, scripts/coverage-trend/trend.mjs]
    idempotent: true
    output_schema:
      type: object
      required: [lines, change, findings, history, chart, summary]
      properties:
        lines: { type: number, description: The percentage of lines that are covered. }
        change: { type: [number, "null"], description: Points gained since the last run that passed. }
        findings:
          type: array
          items:
            type: object
            required: [file, line, message, change]
            properties:
              file: { type: string }
              line: { type: [integer, "null"], description: An Istanbul summary names no lines. }
              message: { type: string }
              change: { type: string }
        history: { type: object }
        chart: { type: string }
        summary: { type: string }

artifacts:
  # Only a run that passes is remembered, so running again does not make a drop go away.
  - { name: history, type: memory, value: "{{ output.history }}" }
  - { name: chart, type: file, path: out/coverage-trend.svg, value: "{{ output.chart }}" }
  - { name: summary, type: file, path: out/coverage-trend.md, value: "{{ output.summary }}" }

workflow:
  - step: measure
    agent: coverage-reader
    inputs:
      report: "{{ inputs.report }}"
      label: "{{ inputs.label }}"
      max_drop: "{{ inputs.max_drop }}"
      minimum: "{{ inputs.minimum }}"
      at: "{{ run.started_at }}"
      history: "{{ artifacts.history.previous }}"
    outputs: [history, chart, summary]
  # A step of its own, so that the chart is stored for a run that fails too.
  - step: refuse
    agent: shell
    if: workflow.measure.output.findings != empty
    heal: false
    inputs:
      command: cat >&2; exit 1
      stdin: |
        {% for one in workflow.measure.output.findings -%}
        {{ one.file }}{% if one.line != nil %}:{{ one.line }}{% endif %}: {{ one.message }} {{ one.change }}
        {% endfor -%}
        Line coverage is {{ workflow.measure.output.lines }}%, which is too low.

outputs:
  lines: "{{ workflow.measure.output.lines }}"
  change: "{{ workflow.measure.output.change }}"
  summary: "{{ workflow.measure.output.summary }}"
  chart: "{{ artifacts.chart.path }}"

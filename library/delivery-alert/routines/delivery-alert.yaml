name: delivery-alert
description: Listens for the event delivery.failed, which every delivery check emits when it fails, and posts its findings to Slack.
triggers:
  - event: delivery.failed
    inputs:
      errors: "{{ trigger.body.errors }}"
      findings: "{{ trigger.body.findings }}"
      url: "{{ trigger.body.url }}"
inputs:
  errors: { type: integer, minimum: 0, default: 0, description: How many errors there are in all. }
  findings:
    type: array
    description: The first of them.
    default: []
    items:
      type: object
      required: [check, file, line, message, change]
      additionalProperties: true
  url: { type: string, default: null, description: The run that failed. }
workflow:
  - step: notify
    agent: slack-notifier
    inputs:
      title: "Delivery stopped: {{ inputs.findings | map: 'check' | uniq | join: ', ' | default: 'nothing was checked' }}"
      text: |-
        {% for finding in inputs.findings -%}
        {{ finding.file }}:{{ finding.line }}: {{ finding.message }} {{ finding.change }}
        {% endfor -%}
        Errors in all: {{ inputs.errors | at_least: inputs.findings.size }}
      url: "{{ inputs.url }}"
outputs:
  sent: "{{ workflow.notify.output.sent }}"

name: delivery-gate
description: Gathers the findings of checks. On an error, or if nothing was checked, it emits delivery.failed and fails.
inputs:
  reports:
    type: array
    description: The outputs of checks. Null stands for one that was skipped.
    items:
      type: [object, "null"]
      required: [checked, findings]
      additionalProperties: true
      properties: { checked: { type: integer }, findings: { type: array } }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
workflow:
  - step: all
    agent: set
    inputs:
      checked: "{{ inputs.reports | compact | sum: 'checked' }}"
      findings: "{{ inputs.reports | compact | map: 'findings' | flatten }}"
  - step: errors
    agent: filter
    inputs:
      items: "{{ workflow.all.output.findings }}"
      where: item.severity != "warning"
  - step: verdict
    agent: set
    inputs:
      passed: "{{ workflow.errors.output.size == 0 and workflow.all.output.checked > 0 }}"
  - step: announce
    agent: emit
    if: inputs.enforce and workflow.verdict.output.passed == false
    inputs:
      event: delivery.failed
      payload:
        errors: "{{ workflow.errors.output.size }}"
        findings: "{{ workflow.errors.output | slice: 0, 10 }}"
        url: "{{ run.url }}"
  - step: stop
    agent: set
    if: workflow.announce.status != "skipped"
    inputs:
      why: |-
        Errors: {{ workflow.errors.output.size }}. Checked: {{ workflow.all.output.checked }}.
        {%- if workflow.errors.output.size > 4 %} The first 4:{% endif %}
        {%- for error in workflow.errors.output limit: 4 %}
        {{ error.file | default: '.' }}:{{ error.line | default: 1 }}: {{ error.message | default: '' }} {{ error.change | default: '' }}
        {%- endfor %}
    check:
      # The command puts the findings in the run's error. Tests run no command, so there the condition fails the step.
      - command: echo {{ output.why }}; exit 1
      - workflow.verdict.output.passed
    heal: false
outputs:
  passed: "{{ workflow.verdict.output.passed }}"
  checked: "{{ workflow.all.output.checked }}"
  findings: "{{ workflow.all.output.findings }}"

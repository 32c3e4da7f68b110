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
      errors: "{{ workflow.errors.output.size }}"
      checked: "{{ workflow.all.output.checked }}"
    check: [output.errors == 0, output.checked > 0]
    heal: false
outputs:
  passed: "{{ workflow.verdict.output.passed }}"
  checked: "{{ workflow.all.output.checked }}"
  findings: "{{ workflow.all.output.findings }}"

name: pr-description-check
description: Checks that a pull request has a fit title, fills in its sections, and pastes no secret.
inputs:
  title: { type: string }
  body: { type: string, default: "", description: "The description, in Markdown." }
  sections: { type: array, items: { type: string }, default: [Summary, Testing], description: Headings that need text under them. }
  require_issue: { type: boolean, default: false, description: "It must name an issue, as #12, ABC-12 or a link." }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
workflow:
  - step: scan
    agent: delivery-check
    inputs:
      script: pr-description-check
      title: "{{ inputs.title }}"
      body: "{{ inputs.body }}"
      sections: "{{ inputs.sections }}"
      require_issue: "{{ inputs.require_issue }}"
  - step: gate
    agent: delivery-gate
    inputs:
      reports: ["{{ workflow.scan.output }}"]
      enforce: "{{ inputs.enforce }}"
outputs:
  passed: "{{ workflow.gate.output.passed }}"
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"

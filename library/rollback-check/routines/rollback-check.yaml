name: rollback-check
description: Checks that the last release could come back, by finding SQL migrations since then that would break it.
# To accept a statement, put the comment "-- rollback-ok: REASON" on its line or the one above.
inputs:
  to: { type: string, default: "", description: The release to go back to. By default the newest tag before HEAD. }
  migrations: { type: array, items: { type: string }, minItems: 1, default: ["**/migrations/**", "**/migrate/**", "**/migration/**"], description: Globs. }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
workflow:
  - step: scan
    agent: delivery-check
    inputs:
      script: rollback-check
      to: "{{ inputs.to }}"
      migrations: "{{ inputs.migrations }}"
  - step: gate
    agent: delivery-gate
    inputs:
      reports: ["{{ workflow.scan.output }}"]
      enforce: "{{ inputs.enforce }}"
outputs:
  passed: "{{ workflow.gate.output.passed }}"
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"
  target: "{{ workflow.scan.output.details.target }}"

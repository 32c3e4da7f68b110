name: context-snapshot
description: Records the commit, what changed since the last release and the lock files' checksums, as an artifact of the run.
# Another routine reads the newest as artifacts["context-snapshot/context"].value.
inputs:
  base: { type: string, default: "", description: What to compare with. By default the newest tag before HEAD. }
  require_clean: { type: boolean, default: false, description: A change that is not committed is an error. }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
artifacts:
  - { name: context, type: memory, value: "{{ output.details | default: nil }}" }
workflow:
  - step: scan
    agent: delivery-check
    inputs:
      script: context-snapshot
      base: "{{ inputs.base }}"
      require_clean: "{{ inputs.require_clean }}"
    outputs: [context]
  - step: gate
    agent: delivery-gate
    inputs:
      reports: ["{{ workflow.scan.output }}"]
      enforce: "{{ inputs.enforce }}"
outputs:
  passed: "{{ workflow.gate.output.passed }}"
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"
  context: "{{ workflow.scan.output.details }}"

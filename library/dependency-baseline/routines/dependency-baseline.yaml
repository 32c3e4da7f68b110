name: dependency-baseline
description: Fails when a dependency, its version, source, licence or install script is not in the baseline that the team accepted.
# Run it once with update=true and commit the baseline. From then on, each change of a dependency shows in its diff.
inputs:
  files: { type: array, items: { type: string }, default: [], description: "By default those of package-lock.json, pnpm-lock.yaml, requirements.txt and go.mod that exist." }
  baseline: { type: string, pattern: '\.json$', default: dependency-baseline.json }
  update: { type: boolean, default: false, description: Accept the dependencies as they are now. }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
workflow:
  - step: scan
    agent: delivery-check
    inputs:
      script: dependency-baseline
      files: "{{ inputs.files }}"
      baseline: "{{ inputs.baseline }}"
      update: "{{ inputs.update }}"
  - step: gate
    agent: delivery-gate
    inputs:
      reports: ["{{ workflow.scan.output }}"]
      enforce: "{{ inputs.enforce }}"
outputs:
  passed: "{{ workflow.gate.output.passed }}"
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"

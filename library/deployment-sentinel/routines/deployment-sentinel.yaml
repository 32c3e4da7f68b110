name: deployment-sentinel
description: Watches a health address after a deployment, and fails if it errs or serves another version.
# A private address must be in network.allow.
inputs:
  url: { type: string, pattern: '^https?://' }
  expect: { type: string, default: "", description: "Text that each answer must hold as a whole word, such as the new version." }
  samples: { type: integer, minimum: 1, maximum: 1000, default: 6 }
  interval: { type: number, minimum: 0, default: 10, description: Seconds before each sample. }
  max_failures: { type: integer, minimum: 0, default: 0, description: How many samples may be bad. The last never may. }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
workflow:
  - step: probe
    agent: http
    for_each: "{{ (1..inputs.samples) }}"
    max_parallel: 1
    inputs:
      url: "{{ inputs.url }}"
      headers: { cache-control: no-cache }
      delay_seconds: "{{ inputs.interval }}"
      timeout_seconds: 10
    # A retry would hide the very failure that this is looking for.
    heal: false
    continue_on_error: true
  - step: scan
    agent: delivery-check
    inputs:
      script: deployment-sentinel
      url: "{{ inputs.url }}"
      expect: "{{ inputs.expect }}"
      max_failures: "{{ inputs.max_failures }}"
      answers: "{{ workflow.probe.output }}"
      failure: "{{ workflow.probe.error.message }}"
  - step: gate
    agent: delivery-gate
    inputs:
      reports: ["{{ workflow.scan.output }}"]
      enforce: "{{ inputs.enforce }}"
outputs:
  passed: "{{ workflow.gate.output.passed }}"
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"

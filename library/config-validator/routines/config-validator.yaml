name: config-validator
description: Checks YAML and JSON settings for syntax, repeated keys, placeholders and secrets, and against a JSON Schema.
inputs:
  files: { type: array, items: { type: string }, minItems: 1, default: ["config/**", "config.*"], description: Globs. Only YAML and JSON files count. }
  schema: { type: string, default: "", description: "A file with a JSON Schema (2020-12) that each must fit." }
  same_keys: { type: boolean, default: false, description: "Each must have every key that another has, as the files of environments should." }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
workflow:
  - step: scan
    agent: delivery-check
    inputs:
      script: config-validator
      files: "{{ inputs.files }}"
      schema: "{{ inputs.schema }}"
      same_keys: "{{ inputs.same_keys }}"
  - step: gate
    agent: delivery-gate
    inputs:
      reports: ["{{ workflow.scan.output }}"]
      enforce: "{{ inputs.enforce }}"
outputs:
  passed: "{{ workflow.gate.output.passed }}"
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"

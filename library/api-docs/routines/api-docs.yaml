name: api-docs
description: Writes TypeScript types and a Postman collection from an OpenAPI document, or checks that they are up to date.
inputs:
  openapi: { type: string, default: "", description: "The OpenAPI 3 document. By default openapi.yaml, .yml or .json, also in api/ or docs/." }
  folder: { type: string, minLength: 1, default: docs/api, description: Where types.ts and postman.json go. }
  write: { type: boolean, default: true, description: "If false, nothing is written and a file that is out of date is an error." }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
workflow:
  - step: scan
    agent: delivery-check
    inputs:
      script: api-docs
      openapi: "{{ inputs.openapi }}"
      folder: "{{ inputs.folder }}"
      write: "{{ inputs.write }}"
  - step: gate
    agent: delivery-gate
    inputs:
      reports: ["{{ workflow.scan.output }}"]
      enforce: "{{ inputs.enforce }}"
outputs:
  passed: "{{ workflow.gate.output.passed }}"
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"
  files: "{{ workflow.scan.output.details.files }}"

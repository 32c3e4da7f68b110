name: api-contract-guard
description: Fails when the OpenAPI document no longer has the operations and fields that a client declares it uses.
# The contract names, for each operation, what the client sends and what it reads:
#
#   POST /users:
#     parameters: [dry_run]
#     request: { name: string }
#     response: { id: integer, nickname: string?, "roles[].name": string }
#
# A type is string, integer, number, boolean, array, object or any. With "?", the client copes if it is absent or null.
inputs:
  openapi: { type: string, default: "", description: "The OpenAPI 3 document. By default openapi.yaml, .yml or .json, also in api/ or docs/." }
  contract: { type: string, default: api-contract.yaml }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
workflow:
  - step: scan
    agent: delivery-check
    inputs:
      script: api-contract-guard
      openapi: "{{ inputs.openapi }}"
      contract: "{{ inputs.contract }}"
  - step: gate
    agent: delivery-gate
    inputs:
      reports: ["{{ workflow.scan.output }}"]
      enforce: "{{ inputs.enforce }}"
outputs:
  passed: "{{ workflow.gate.output.passed }}"
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"

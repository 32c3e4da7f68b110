name: api-tests
description: Makes a test of each GET operation in an OpenAPI document, runs it, and checks the answer against its schema.
# Parameters get the document's examples. The secret API_TEST_TOKEN, if it is set, is sent as a bearer token, and only to
# the address in config.api_test_url. A private address in the input "url" must be in network.allow.
inputs:
  url: { type: string, pattern: '^https?://[^?#]*[^/?#]$', description: "Where the API's paths start, with no slash at the end." }
  openapi: { type: string, default: "", description: "The OpenAPI 3 document. By default openapi.yaml, .yml or .json, also in api/ or docs/." }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
workflow:
  - step: generate
    agent: delivery-check
    inputs:
      script: api-tests
      openapi: "{{ inputs.openapi }}"
  - step: sign-in
    agent: set
    if: secrets.API_TEST_TOKEN != nil and config.api_test_url == inputs.url
    inputs: { header: "Bearer {{ secrets.API_TEST_TOKEN }}" }
  - step: call
    agent: http
    for_each: "{{ workflow.generate.output.details.cases }}"
    if: workflow.generate.output.details != nil
    max_parallel: 4
    inputs:
      url: "{{ inputs.url }}{{ item.path | raw }}"
      query: "{{ item.query }}"
      headers:
        accept: application/json
        authorization: "{{ workflow.sign-in.output.header }}"
    timeout: 30s
    heal: false
    continue_on_error: true
  - step: judge
    agent: delivery-check
    inputs:
      script: api-tests
      openapi: "{{ inputs.openapi }}"
      answers: "{{ workflow.call.output }}"
      failure: "{{ workflow.call.error.message }}"
  - step: gate
    agent: delivery-gate
    inputs:
      reports: ["{{ workflow.judge.output | default: workflow.generate.output }}"]
      enforce: "{{ inputs.enforce }}"
outputs:
  passed: "{{ workflow.gate.output.passed }}"
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"

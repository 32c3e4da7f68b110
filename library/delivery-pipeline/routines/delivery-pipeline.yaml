name: delivery-pipeline
description: Runs the delivery checks side by side and reports all their findings at once. If asked, it then deploys, watches, and rolls back.
# Each check is a routine that also runs alone. One with nothing to check fails: set it up, or add it to the default of "skip".
# Run user-stories by itself, before the work starts: calling it here would make every run need a model.
# To hear of failures in Slack, add the template delivery-alert.
# To deploy, put these under "config" in routinely.yaml, and a private address in network.allow too:
#
#   deploy_command: ./deploy.sh          # gets COMMIT
#   rollback_command: ./deploy.sh --back # gets TARGET, the release that rollback-check judged
#   health_url: https://app.example.com/health
#   api_test_url: https://app.example.com/api   # optional
inputs:
  title: { type: string, default: "", description: "The pull request's title. Without one, its description is not checked." }
  body: { type: string, default: "", description: The pull request's description. }
  base: { type: string, default: "", description: The last release. By default the newest tag before HEAD. }
  skip:
    type: array
    items: { type: string, enum: [config, security, dependencies, contract, docs, rollback] }
    default: []
  deploy: { type: boolean, default: false, description: "Once the checks pass, ask for approval and deploy." }
  watch_seconds: { type: number, minimum: 0, default: 60, description: How long to watch the deployment. }
workflow:
  - step: snapshot
    agent: context-snapshot
    inputs: { enforce: false, base: "{{ inputs.base }}", require_clean: "{{ inputs.deploy }}" }
  - step: description
    agent: pr-description-check
    if: inputs.title != ""
    inputs: { enforce: false, title: "{{ inputs.title }}", body: "{{ inputs.body }}" }
  - step: config
    agent: config-validator
    if: (inputs.skip contains "config") == false
    inputs: { enforce: false }
  - step: security
    agent: security-audit
    if: (inputs.skip contains "security") == false
    inputs: { enforce: false }
  - step: dependencies
    agent: dependency-baseline
    if: (inputs.skip contains "dependencies") == false
    inputs: { enforce: false }
  - step: contract
    agent: api-contract-guard
    if: (inputs.skip contains "contract") == false
    inputs: { enforce: false }
  - step: docs
    agent: api-docs
    if: (inputs.skip contains "docs") == false
    inputs: { enforce: false, write: false }
  - step: rollback
    agent: rollback-check
    if: (inputs.skip contains "rollback") == false
    inputs: { enforce: false, to: "{{ inputs.base }}" }
  - step: gather
    agent: set
    inputs:
      reports:
        - "{{ workflow.snapshot.output }}"
        - "{{ workflow.description.output }}"
        - "{{ workflow.config.output }}"
        - "{{ workflow.security.output }}"
        - "{{ workflow.dependencies.output }}"
        - "{{ workflow.contract.output }}"
        - "{{ workflow.docs.output }}"
        - "{{ workflow.rollback.output }}"
  - step: list
    description: Each check logs to a run of its own, so this puts all their findings in the pipeline's log.
    agent: shell
    idempotent: true
    inputs:
      command: cat
      stdin: |-
        {%- assign findings = workflow.gather.output.reports | compact | map: 'findings' | flatten -%}
        {%- for each in findings -%}
        {{ each.file }}:{{ each.line }}: {{ each.severity }}: {{ each.message }} {{ each.change }} [{{ each.check }}: {{ each.rule }}]
        {% endfor -%}
        {%- assign rules = findings | map: 'rule' -%}
        {%- if rules contains 'cannot-check' -%}
        A check's inputs go in its step in routines/delivery-pipeline.yaml. To leave a check out, name it in the input "skip".
        {% endif -%}
  - step: gate
    agent: delivery-gate
    depends_on: [list]
    inputs: { reports: "{{ workflow.gather.output.reports }}" }

  - step: settings
    description: Fails before anyone is asked, if a deployment could not be watched or undone.
    agent: set
    if: inputs.deploy
    depends_on: [gate]
    inputs:
      health_url: "{{ config.health_url | default: '' }}"
    check: [config.deploy_command != nil, config.rollback_command != nil, config.health_url != nil]
    heal: false
  - step: sign-off
    agent: approval
    if: workflow.settings.status == "succeeded"
    inputs:
      title: "Deploy {{ workflow.snapshot.output.context.commit | slice: 0, 12 }}?"
      details:
        commits: "{{ workflow.snapshot.output.context.commits }}"
        warnings: "{{ workflow.gate.output.findings }}"
        skipped: "{{ inputs.skip }}"
  - step: unchanged
    description: The folder may have moved on while the approval waited.
    agent: context-snapshot
    depends_on: [sign-off]
    inputs: { base: "{{ inputs.base }}", require_clean: true }
    check: output.context.commit == workflow.snapshot.output.context.commit
  - step: deploy
    agent: shell
    depends_on: [sign-off, unchanged]
    inputs:
      command: bash -eo pipefail -c "$DEPLOY"
      env:
        DEPLOY: "{{ config.deploy_command | default: nil }}"
        COMMIT: "{{ workflow.snapshot.output.context.commit }}"
  - step: watch
    agent: deployment-sentinel
    if: workflow.deploy.status == "succeeded"
    inputs:
      url: "{{ workflow.settings.output.health_url }}"
      samples: 6
      interval: "{{ inputs.watch_seconds | divided_by: 6 }}"
  - step: test
    agent: api-tests
    if: workflow.watch.status == "succeeded" and config.api_test_url != nil
    inputs: { url: "{{ config.api_test_url | default: nil }}" }
  - step: roll-back
    agent: shell
    always: true
    if: workflow.deploy.status == "failed" or workflow.watch.status == "failed" or workflow.test.status == "failed"
    inputs:
      command: bash -eo pipefail -c "$ROLL_BACK"
      env:
        ROLL_BACK: "{{ config.rollback_command | default: nil }}"
        TARGET: "{{ workflow.snapshot.output.context.base }}"
outputs:
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"
  deployed: "{{ workflow.deploy.status == 'succeeded' }}"

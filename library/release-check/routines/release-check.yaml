name: release-check
description: Check that a version of an npm package is fit to tag. Version numbers, the changelog's heading and what the linter can fix are repaired. Nothing is committed.

inputs:
  version:
    type: string
    pattern: '^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$'
    description: The version to release, such as 1.4.0.

concurrency: 1

agents:
  - name: inspector
    description: Finds what only a person can mend, such as a conflict marker or a tag that is taken.
    command: [node, scripts/release-check/inspect.mjs]
    idempotent: true
    input_schema: &version
      type: object
      required: [version]
      properties: { version: { type: string } }
    output_schema: &findings
      type: object
      required: [findings]
      properties:
        findings:
          type: array
          items:
            type: object
            required: [file, line, message, change]
            properties:
              file: { type: string }
              line: { type: integer }
              message: { type: string }
              change: { type: string }
  - name: version-checker
    description: Finds the places that do not name the version yet.
    command: [node, scripts/release-check/versions.mjs]
    idempotent: true
    input_schema: *version
    output_schema: *findings
  - name: version-writer
    description: Makes the changes that version-checker asks for.
    command: [node, scripts/release-check/versions.mjs, --write]
  - name: lint-fixer
    description: Lets the linter mend what it can. The step that runs again judges what is left.
    command: [sh, -c, "npm run lint -- --fix >&2 || true"]

workflow:
  - step: inspect
    agent: inspector
    inputs: { version: "{{ inputs.version }}" }
    heal: false
  - step: versions
    agent: version-checker
    depends_on: [inspect]
    inputs: { version: "{{ inputs.version }}" }
    heal: { repair: version-writer }
  - step: lint
    agent: shell
    depends_on: [versions]
    inputs: { command: npm run lint --if-present }
    heal: { repair: lint-fixer }
  # A failing test takes judgement. The library's repair-tests shows how to hand it to a model.
  - step: test
    agent: shell
    depends_on: [lint]
    inputs: { command: npm test }
  - step: build
    agent: shell
    depends_on: [test]
    inputs: { command: npm run build --if-present }
  - step: changes
    agent: shell
    depends_on: [build]
    idempotent: true
    inputs: { command: git -c core.quotePath=false diff --name-only --relative HEAD }

outputs:
  tag: "v{{ inputs.version }}"
  # Read these and commit them before you tag.
  to_commit: "{{ workflow.changes.output.stdout | lines }}"

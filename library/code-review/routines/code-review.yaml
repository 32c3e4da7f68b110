name: code-review
description: Three reviewers read the changes since a branch side by side, a judge keeps what holds up, and a program checks that each finding points at a real line.

inputs:
  base: { type: string, default: main, description: The branch or commit to compare the tracked files with. }
  strict: { type: boolean, default: false, description: Fail the run if a blocker is found. }

constraints:
  max_cost: 4

agents:
  - name: reviewer
    role: >-
      Review the diff from the given angle alone. Read the code around a change before you judge it. Report only faults
      that the diff brings in, each with a case in which it goes wrong. No findings is a good answer.
    model: sonnet
    tools: [Read, Glob, Grep]
    output_schema: &findings
      type: object
      required: [findings]
      properties:
        findings:
          type: array
          items:
            type: object
            required: [file, line, code, severity, problem, change]
            properties:
              file: { type: string, minLength: 1, description: From the project's folder. }
              line: { type: integer, minimum: 1, description: In the file as it is now. }
              code: { type: string, minLength: 1, description: "That one line, copied exactly." }
              severity: { type: string, enum: [blocker, warning, note] }
              problem: { type: string, minLength: 1 }
              change: { type: string, minLength: 1, description: What to write instead. }

  - name: judge
    role: >-
      Check each finding against the code. Drop those that do not hold, merge those with one cause, and set each
      severity by the harm. Agreement among reviewers is no evidence. Add nothing. Put the gravest first.
    model: sonnet
    tools: [Read, Glob, Grep]
    output_schema: *findings

  - name: locator
    description: Finds the line that each finding quotes, and sets aside those whose line is not in the file.
    command: [node, scripts/code-review/locate.mjs]
    idempotent: true
    input_schema:
      type: object
      properties:
        findings: { type: array, default: [] }
    output_schema:
      type: object
      required: [findings, unplaced]
      properties:
        findings: { type: array, items: { type: object } }
        unplaced: { type: array, items: { type: object } }

workflow:
  - step: diff
    agent: shell
    inputs:
      command: git -c core.quotePath=false diff --no-ext-diff --no-color --relative --merge-base {{ inputs.base }} --
    idempotent: true

  # Each review is a conversation of its own, so no reviewer sees another's.
  - step: review
    agent: reviewer
    if: workflow.diff.output.stdout != ""
    for_each: [correctness, security, missing tests]
    inputs:
      angle: "{{ item }}"
      diff: "{{ workflow.diff.output.stdout }}"

  - step: judge
    agent: judge
    if: "(workflow.review.output | map: 'findings' | flatten | size) > 0"
    inputs:
      findings: "{{ workflow.review.output | map: 'findings' | flatten }}"

  # It follows "diff" too, so that it gives empty lists when the judge was skipped.
  - step: locate
    agent: locator
    depends_on: [diff]
    inputs:
      findings: "{{ workflow.judge.output.findings }}"

  - step: gate
    agent: set
    if: inputs.strict
    inputs:
      blockers: "{{ workflow.locate.output.findings | where: 'severity', 'blocker' }}"
    check: output.blockers.size == 0
    heal: false

outputs:
  findings: "{{ workflow.locate.output.findings }}"
  unplaced: "{{ workflow.locate.output.unplaced }}"

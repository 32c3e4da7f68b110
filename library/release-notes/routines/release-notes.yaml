name: release-notes
description: One model drafts release notes from the recent commits, and another checks them.

inputs:
  commits:
    type: integer
    minimum: 1
    maximum: 200
    default: 20
    description: How many recent commits the release holds.
  audience:
    type: string
    enum: [users, developers]
    default: users

constraints:
  max_cost: 0.50

agents:
  - name: writer
    role: Write release notes from a commit log. Say only what the commits say, in words that suit the audience.
    model: sonnet
    # The agent's own settings. A model reads them in its instructions, and each run shows those that it began with.
    config: { max_bullets: 8, tone: plain }
    input_schema:
      type: object
      required: [log, audience]
      properties:
        log: { type: string }
        audience: { type: string }
    output_schema:
      type: object
      required: [title, changes]
      properties:
        title: { type: string }
        changes: { type: array, items: { type: string } }

  - name: fact-checker
    role: List each change in the notes that the commit log does not support.
    model: haiku
    input_schema:
      type: object
      required: [log, changes]
      properties:
        log: { type: string }
        changes: { type: array, items: { type: string } }
    output_schema:
      type: object
      required: [unsupported]
      properties:
        unsupported: { type: array, items: { type: string } }

workflow:
  - step: log
    agent: shell
    inputs:
      command: git log -n {{ inputs.commits }} --format='- %s%n%b'
    idempotent: true

  - step: draft
    agent: writer
    inputs:
      log: "{{ workflow.log.output.stdout }}"
      audience: "{{ inputs.audience }}"

  - step: verify
    agent: fact-checker
    inputs:
      log: "{{ workflow.log.output.stdout }}"
      changes: "{{ workflow.draft.output.changes }}"
    check: output.unsupported.size == 0

outputs:
  title: "{{ workflow.draft.output.title }}"
  changes: "{{ workflow.draft.output.changes }}"

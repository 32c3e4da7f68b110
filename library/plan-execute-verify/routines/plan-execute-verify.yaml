name: plan-execute-verify
description: Plan a change, write its requirements and carry it out. While npm test fails or a verifier finds a requirement unmet, a fixer mends it. Edits the project's files, and commits nothing.

inputs:
  goal: { type: string, minLength: 1, description: The change to make. }

constraints:
  max_cost: 8
  max_heal_attempts: 3

# Two runs would edit the same files.
concurrency: 1

agents:
  - name: architect
    role: Read the code, and split the goal into the fewest tasks, in the order in which to do them. Tests are a task too.
    model: sonnet
    tools: [Read, Glob, Grep]
    output_schema:
      type: object
      required: [tasks]
      properties:
        tasks:
          type: array
          minItems: 1
          maxItems: 8
          items:
            type: object
            required: [task, files]
            properties:
              task: { type: string }
              files: { type: array, items: { type: string } }

  - name: analyst
    role: >-
      Write what must be true once the goal is met, its edge cases included. Someone who reads the code must be able
      to confirm or deny each requirement. Add nothing that the goal does not ask for.
    model: sonnet
    tools: [Read, Glob, Grep]
    output_schema:
      type: object
      required: [requirements]
      properties:
        requirements: { type: array, minItems: 1, items: { type: string } }

  - name: developer
    role: Do this one task in the style of the code around it. The tasks before it are done.
    model: sonnet
    tools: [Read, Glob, Grep, Edit, Write]
    # It cannot pass the tests by changing the command that runs them.
    permissions: &limits
      deny: ["Edit(package.json)", "Edit(.npmrc)"]
    output_schema:
      type: object
      required: [changed]
      properties:
        changed: { type: array, items: { type: string }, description: The files that you changed. }

  - name: inspector
    role: Read the code, and report each requirement that it does not meet. One that you cannot confirm is not met.
    model: sonnet
    tools: [Read, Glob, Grep]
    output_schema:
      type: object
      required: [findings]
      properties:
        findings:
          type: array
          items:
            type: object
            required: [file, line, problem, change]
            properties:
              file: { type: string, minLength: 1 }
              line: { type: integer, minimum: 1 }
              problem: { type: string, minLength: 1, description: "The requirement, and how the code misses it." }
              change: { type: string, minLength: 1, description: What to write instead. }

  - name: fixer
    role: Mend each finding or failing test with the smallest change. Never weaken a test.
    model: sonnet
    tools: [Read, Glob, Grep, Edit, Write]
    permissions: *limits

workflow:
  - step: plan
    agent: architect
    inputs:
      goal: "{{ inputs.goal }}"

  - step: requirements
    agent: analyst
    inputs:
      goal: "{{ inputs.goal }}"
      tasks: "{{ workflow.plan.output.tasks }}"

  - step: execute
    agent: developer
    for_each: "{{ workflow.plan.output.tasks }}"
    max_parallel: 1
    inputs:
      goal: "{{ inputs.goal }}"
      task: "{{ item }}"
      requirements: "{{ workflow.requirements.output.requirements }}"

  # Both checks run again after each fix, so a fix for one cannot break the other unseen.
  - step: verify
    agent: inspector
    inputs:
      requirements: "{{ workflow.requirements.output.requirements }}"
      changed: "{{ workflow.execute.output | map: 'changed' | flatten | uniq }}"
    check:
      - output.findings.size == 0
      - command: npm test
    heal: { repair: fixer }

outputs:
  requirements: "{{ workflow.requirements.output.requirements }}"
  changed: "{{ workflow.execute.output | map: 'changed' | flatten | uniq }}"

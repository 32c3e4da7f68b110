name: docs-team
description: A lead, two writers and a reviewer write a short guide to this project into guide/.

inputs:
  reader: { type: string, default: a new contributor }

constraints:
  max_cost: 5

agents:
  - name: editor
    role: Plan at most four pages, a task for each, and a last task to review them all. End with a list of the pages.
    model: sonnet
    tools: [Read, Glob]

  - name: writer
    description: Writes one page of the guide from the code.
    model: haiku
    tools: [Read, Glob, Grep, Write, Edit]
    write_paths: [./guide/]

  - name: reviewer
    description: Checks the pages against the code, and sends each fault to its writer.
    model: sonnet
    tools: [Read, Glob, Grep]

workflow:
  - step: write
    agent: team
    inputs:
      goal: Write a guide to this project in guide/, for {{ inputs.reader }}.
      lead: editor
      members: [writer, writer, reviewer]
      max_size: 4

outputs:
  pages: "{{ workflow.write.output.result }}"
  tasks: "{{ workflow.write.output.tasks | map: 'subject' }}"

name: planner
description: A planner splits a question about this project into tasks, and each goes to its specialist. Needs ANTHROPIC_API_KEY.

inputs:
  question:
    type: string
    default: What should a newcomer know before changing this project?

constraints:
  max_cost: 1.50

agents:
  - name: planner
    role: Split the question into tasks that do not depend on each other, and give each to the specialist that suits it.
    model: sonnet
    output_schema:
      type: object
      required: [tasks]
      properties:
        tasks:
          type: array
          minItems: 1
          maxItems: 5
          items:
            type: object
            required: [specialist, task]
            properties:
              # Only these can be called, whatever the planner writes.
              specialist: { type: string, enum: [code-reader, docs-reader] }
              task: { type: string }

  - name: code-reader
    role: Do the task from the source code. Name the files that you rely on.
    model: haiku
    tools: [Read, Grep, Glob]
    input_schema: &task
      type: object
      required: [task]
      properties:
        task: { type: string }
    output_schema: &answer
      type: object
      required: [answer]
      properties:
        answer: { type: string }

  - name: docs-reader
    role: Do the task from the README and other documents. Say what they leave out.
    model: haiku
    tools: [Read, Grep, Glob]
    input_schema: *task
    output_schema: *answer

  - name: editor
    role: Answer the question from the findings, and add nothing to them.
    model: sonnet
    output_schema: *answer

workflow:
  - step: plan
    agent: planner
    inputs:
      question: "{{ inputs.question }}"

  - step: work
    for_each: "{{ workflow.plan.output.tasks }}"
    agent: "{{ item.specialist }}"
    inputs:
      task: "{{ item.task }}"

  - step: merge
    agent: editor
    inputs:
      question: "{{ inputs.question }}"
      findings: "{{ workflow.work.output | map: 'answer' }}"

outputs:
  answer: "{{ workflow.merge.output.answer }}"

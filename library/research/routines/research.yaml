name: research
description: Answer a question about this project, with subagents that search side by side. Changes nothing.

inputs:
  question: { type: string, default: What does this project do and how is it tested? }

constraints:
  max_cost: 2

agents:
  - name: researcher
    role: Split the question into parts, hand each to a scout in one reply, and answer from what they find.
    model: sonnet
    # A subagent gets only the tools that its parent has too.
    tools: [Read, Glob, Grep]
    subagents: [scout]

  - name: scout
    description: Finds the answer to one narrow question in the project's files.
    role: Answer in a few lines, with the evidence as path:line.
    model: haiku
    tools: [Read, Glob, Grep]

workflow:
  - step: research
    agent: researcher
    inputs:
      question: "{{ inputs.question }}"

outputs:
  answer: "{{ workflow.research.output }}"

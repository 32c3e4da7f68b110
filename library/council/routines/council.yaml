name: council
description: An author drafts a proposal, three reviewers read it independently, and a judge decides.

inputs:
  topic:
    type: string
    default: Should a small team deploy on every merge?

constraints:
  max_cost: 1.00

agents:
  - name: author
    role: Write a short proposal on the topic. Given an earlier draft, make it shorter.
    model: sonnet
    output_schema:
      type: object
      required: [proposal]
      properties:
        proposal: { type: string }

  - name: reviewer
    role: Review the proposal from the given angle alone. List only objections that would change the decision.
    model: haiku
    output_schema:
      type: object
      required: [objections]
      properties:
        objections: { type: array, items: { type: string } }

  - name: judge
    role: Weigh the objections on their merits, not by their number, and decide on the proposal.
    model: sonnet
    output_schema:
      type: object
      required: [verdict, reasons]
      properties:
        verdict: { type: string, enum: [accept, revise, reject] }
        reasons: { type: string }

workflow:
  - step: draft
    agent: author
    inputs:
      topic: "{{ inputs.topic }}"
      earlier_draft: "{{ previous.proposal }}"
    repeat:
      until: output.proposal.size <= 2000
      max: 3

  # Each review is a conversation of its own, so no reviewer sees another's.
  - step: review
    agent: reviewer
    for_each: [risk, cost, simplicity]
    inputs:
      angle: "{{ item }}"
      proposal: "{{ workflow.draft.output.last.proposal }}"

  - step: decide
    agent: judge
    inputs:
      proposal: "{{ workflow.draft.output.last.proposal }}"
      objections: "{{ workflow.review.output | map: 'objections' | flatten }}"

outputs:
  proposal: "{{ workflow.draft.output.last.proposal }}"
  verdict: "{{ workflow.decide.output.verdict }}"
  reasons: "{{ workflow.decide.output.reasons }}"

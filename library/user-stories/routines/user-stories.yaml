name: user-stories
description: Has a model turn a list of requirements into user stories, and checks that each is covered and none invented.
constraints:
  max_cost: 1
inputs:
  file: { type: string, default: REQUIREMENTS.md, description: Markdown in which each item of a list is a requirement. }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
agents:
  - name: story-writer
    role: Turn requirements into user stories.
    system_prompt: >-
      Write the fewest stories that cover every requirement, each small enough to build and test alone, in the
      requirements' language. Each acceptance criterion is something that a tester can observe. Add no feature, limit or
      number that the requirements do not state: where one is unclear, ask in "questions".
    input_schema:
      type: object
      required: [requirements]
      properties: { requirements: { type: array } }
    output_schema:
      type: object
      required: [stories]
      properties:
        stories:
          type: array
          minItems: 1
          items:
            type: object
            required: [title, story, criteria, covers]
            properties:
              title: { type: string }
              story: { type: string, description: "As a ROLE, I want GOAL, so that BENEFIT." }
              criteria: { type: array, minItems: 1, items: { type: string, description: "Given, when, then." } }
              covers: { type: array, minItems: 1, items: { type: integer, description: A requirement's line. } }
        questions:
          type: array
          default: []
          items:
            type: object
            required: [line, question]
            properties: { line: { type: integer, minimum: 1 }, question: { type: string } }
workflow:
  - step: read
    agent: delivery-check
    inputs:
      script: user-stories
      file: "{{ inputs.file }}"
  - step: write
    agent: story-writer
    if: workflow.read.output.details != nil
    inputs: { requirements: "{{ workflow.read.output.details.requirements }}" }
  - step: trace
    agent: delivery-check
    inputs:
      script: user-stories
      file: "{{ inputs.file }}"
      written: "{{ workflow.write.output }}"
  - step: gate
    agent: delivery-gate
    inputs:
      reports: ["{{ workflow.trace.output | default: workflow.read.output }}"]
      enforce: "{{ inputs.enforce }}"
outputs:
  passed: "{{ workflow.gate.output.passed }}"
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"
  stories: "{{ workflow.write.output.stories }}"
  markdown: "{{ workflow.trace.output.details.markdown }}"

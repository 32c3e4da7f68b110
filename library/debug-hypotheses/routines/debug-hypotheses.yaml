name: debug-hypotheses
description: One model lists rival explanations of a bug, an investigator tries to disprove each, and a judge names the line to change from those that survive. Changes nothing.

inputs:
  symptom: { type: string, minLength: 1, description: "What happens, and what should happen instead." }
  log: { type: string, default: "", description: An error message or a log that shows it. }

constraints:
  max_cost: 4

agents:
  - name: theorist
    role: >-
      Look at the code, and list explanations of the symptom that exclude each other. For each, say what the code
      must show if it is true. Do not choose among them.
    model: sonnet
    tools: [Read, Glob, Grep]
    output_schema:
      type: object
      required: [hypotheses]
      properties:
        hypotheses:
          type: array
          minItems: 2
          maxItems: 5
          items:
            type: object
            required: [claim, prediction]
            properties:
              claim: { type: string }
              prediction: { type: string }

  - name: investigator
    role: >-
      Try to disprove the hypothesis from the code. It is supported only if you can follow the way from its cause to
      the symptom, and refuted only if a line contradicts it.
    model: sonnet
    tools: [Read, Glob, Grep]
    output_schema:
      type: object
      required: [claim, verdict, evidence]
      properties:
        claim: { type: string }
        verdict: { type: string, enum: [supported, refuted, inconclusive] }
        evidence:
          type: array
          minItems: 1
          items:
            type: object
            required: [file, line, shows]
            properties:
              file: { type: string, minLength: 1 }
              line: { type: integer, minimum: 1 }
              shows: { type: string }

  - name: judge
    role: >-
      Read the lines that the investigators cite. Name the cause that explains all of the symptom, and the smallest
      change that removes it. If the evidence does not decide, say so with a low confidence.
    model: sonnet
    tools: [Read, Glob, Grep]
    output_schema:
      type: object
      required: [cause, confidence, findings]
      properties:
        cause: { type: string }
        confidence: { type: string, enum: [high, medium, low] }
        findings:
          type: array
          minItems: 1
          items:
            type: object
            required: [file, line, problem, change]
            properties:
              file: { type: string, minLength: 1 }
              line: { type: integer, minimum: 1 }
              problem: { type: string, minLength: 1 }
              change: { type: string, minLength: 1, description: What to write instead. }

workflow:
  - step: hypothesise
    agent: theorist
    inputs:
      symptom: "{{ inputs.symptom }}"
      log: "{{ inputs.log }}"

  # An investigator sees only its own hypothesis, so the first plausible one does not sway the rest.
  - step: investigate
    agent: investigator
    for_each: "{{ workflow.hypothesise.output.hypotheses }}"
    inputs:
      symptom: "{{ inputs.symptom }}"
      log: "{{ inputs.log }}"
      hypothesis: "{{ item }}"

  # If all are refuted, the run fails here: a judge would have to invent a cause.
  - step: survivors
    agent: filter
    inputs:
      items: "{{ workflow.investigate.output }}"
      where: item.verdict != "refuted"
    check: output.size > 0

  - step: decide
    agent: judge
    inputs:
      symptom: "{{ inputs.symptom }}"
      log: "{{ inputs.log }}"
      hypotheses: "{{ workflow.survivors.output }}"

outputs:
  cause: "{{ workflow.decide.output.cause }}"
  confidence: "{{ workflow.decide.output.confidence }}"
  findings: "{{ workflow.decide.output.findings }}"
  ruled_out: "{{ workflow.investigate.output | where: 'verdict', 'refuted' | map: 'claim' }}"

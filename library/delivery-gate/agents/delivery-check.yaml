description: Runs scripts/SCRIPT/check.mjs with the other inputs, and gives its findings.
command: [node, scripts/delivery-gate/main.mjs]
idempotent: true
input_schema:
  type: object
  required: [script]
  additionalProperties: true
  properties:
    script: { type: string, pattern: '^[\w-]+$' }
output_schema:
  type: object
  required: [checked, findings]
  properties:
    checked: { type: integer, description: How many things it looked at. }
    details: { description: What else this script gives. }
    findings:
      type: array
      items:
        type: object
        required: [check, severity, rule, file, line, message, change]
        properties:
          check: { type: string }
          severity: { type: string, enum: [error, warning] }
          rule: { type: string }
          file: { type: string, description: "A path, or what stands for one, such as a URL." }
          line: { type: integer, minimum: 1, description: 1 if it is about the whole file. }
          message: { type: string, description: What is wrong. }
          change: { type: string, description: What to do about it. }

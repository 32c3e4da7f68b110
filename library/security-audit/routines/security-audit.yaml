name: security-audit
description: Finds secrets, key files and risky code in the repository, by its own rules and those in config.security_audit.
# It needs no settings. In routinely.yaml, these change it:
#
#   config:
#     security_audit:
#       ignore: ["test/fixtures/**"]
#       disable: [eval]
#       rules:
#         - { id: no-md5, pattern: 'createHash\(.md5', files: ["src/**"], message: MD5 is broken., change: Use SHA-256. }
#
# A rule is an error unless it says "severity: warning". A line that holds "audit-allow: RULE" is excused from that rule.
inputs:
  files: { type: array, items: { type: string }, minItems: 1, default: ["**"], description: Globs. What Git ignores is left out. }
  enforce: { type: boolean, default: true, description: An error fails the run. Turn it off to get only the findings. }
workflow:
  - step: scan
    agent: delivery-check
    inputs:
      script: security-audit
      files: "{{ inputs.files }}"
      settings: "{{ config.security_audit | default: nil }}"
  - step: gate
    agent: delivery-gate
    inputs:
      reports: ["{{ workflow.scan.output }}"]
      enforce: "{{ inputs.enforce }}"
outputs:
  passed: "{{ workflow.gate.output.passed }}"
  checked: "{{ workflow.gate.output.checked }}"
  findings: "{{ workflow.gate.output.findings }}"

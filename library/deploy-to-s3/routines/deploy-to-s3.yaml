name: deploy-to-s3
description: Build, check the files and licences against a policy, upload the archive to an S3-compatible store, read it back, and only then point current.json at it.

# Its secrets are AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and S3_ENDPOINT for a store other than AWS.

inputs:
  version:
    type: string
    pattern: '^\w[\w.+-]*$'
    description: The name of this release, such as 1.4.0.
  bucket:
    type: string
    pattern: '^[a-z0-9][a-z0-9.-]{2,62}$'
    description: The bucket, which must exist.

constraints:
  # No step here calls a model. This bounds the project's diagnosis_model, and any repair that you add.
  max_cost: 1
  timeout: 30m
  # The policy is not among the inputs, so that whoever starts a run cannot loosen it.
  region: us-east-1
  folder: dist
  largest_megabytes: 200
  allow_source_maps: false
  licences: [0BSD, Apache-2.0, BSD-2-Clause, BSD-3-Clause, BlueOak-1.0.0, CC0-1.0, ISC, MIT, MIT-0, Unlicense]
  exempt_packages: []

concurrency: 1

agents:
  - name: compliance-checker
    description: Checks the built files, and the licences of the packages that ship, against the policy.
    command: [node, scripts/deploy-to-s3/comply.mjs]
    idempotent: true
    output_schema:
      type: object
      required: [files, bytes, packages, findings]
      properties:
        files: { type: integer }
        bytes: { type: integer }
        packages: { type: integer }
        findings:
          type: array
          items:
            type: object
            required: [file, line, message, change]
            properties:
              file: { type: string }
              line: { type: [integer, "null"], description: Null where the whole file is at fault. }
              message: { type: string }
              change: { type: string }

x-store: &store
  type: s3-object
  bucket: "{{ inputs.bucket }}"
  region: "{{ constraints.region }}"
  endpoint: "{{ secrets.S3_ENDPOINT | default: '' }}"

artifacts:
  - { name: compliance, type: file, path: out/compliance.json, value: "{{ output }}" }
  # The run's id is in the key, so deploying a version again never overwrites the archive that is live.
  - <<: *store
    name: archive
    path: out/release.tar.gz
    key: &key "releases/{{ inputs.version }}/{{ run.id }}.tar.gz"
  - { <<: *store, name: stored, key: *key }
  - { <<: *store, name: current, key: current.json, mime_type: application/json }

workflow:
  - step: build
    agent: shell
    inputs:
      command: npm run build
      env: { VERSION: "{{ inputs.version }}" }
  - step: comply
    agent: compliance-checker
    depends_on: [build]
    inputs: { policy: "{{ constraints }}" }
    heal: false
    outputs: [compliance]
  - step: upload
    agent: shell
    depends_on: [comply]
    idempotent: true
    inputs:
      command: tar -czf {{ artifacts.archive.path }} -C {{ constraints.folder }} .
    outputs: [archive]
  - step: verify
    agent: set
    inputs:
      sent: "{{ artifacts.archive.sha256 }}"
      stored: "{{ artifacts.stored.sha256 }}"
    check: output.sent == output.stored
  - step: release
    agent: set
    inputs:
      version: "{{ inputs.version }}"
      key: "{{ artifacts.archive.key }}"
      sha256: "{{ workflow.verify.output.stored }}"
      compliance: "{{ workflow.comply.output }}"
    outputs: [current]

outputs:
  url: "{{ artifacts.archive.url }}"
  sha256: "{{ workflow.release.output.sha256 }}"

tests:
  - name: a finding stops the upload
    inputs: { version: 1.4.0, bucket: releases }
    steps:
      build: { output: {} }
      comply: { error: "dist/.env: Files of this kind hold secrets. Leave it out of the build." }
    expect:
      status: failed
      steps:
        build: { inputs: { env: { VERSION: 1.4.0 } } }
        comply: { inputs: { policy: { folder: dist } } }
        upload: blocked
        release: blocked

  - name: a failed upload leaves current.json alone
    inputs: { version: 1.4.0, bucket: releases }
    steps:
      build: { output: {} }
      comply: { output: { files: 3, bytes: 900, packages: 2, findings: [] } }
      upload: { error: HTTP 403 Forbidden }
    expect:
      status: failed
      steps: { comply: succeeded, upload: failed, release: blocked }

tests:
  - name: a build that complies and reads back whole is released
    inputs: { version: 1.4.0, bucket: releases }
    artifacts: { archive: the build, stored: the build }
    steps: &passing
      build: { output: {} }
      comply: { output: { files: 3, bytes: 900, packages: 2, findings: [] } }
      upload: { output: {} }
    expect:
      outputs: { url: { $contains: "s3://releases/releases/1.4.0/" } }
      steps: { release: { status: succeeded, inputs: { version: 1.4.0, compliance: { files: 3 } } } }

  - name: an archive that reads back damaged is not
    inputs: { version: 1.4.0, bucket: releases }
    artifacts: { archive: the build, stored: half of it }
    steps: *passing
    expect:
      status: failed
      steps: { verify: failed, release: blocked }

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

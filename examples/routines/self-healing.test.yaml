# "routinely test" runs these on the real engine, with stand-ins for the steps that would touch the world.
tests:
  - name: a 503 is waited out
    steps:
      free-port: &port { output: { json: 8080 } }
      service: { output: {} }
      health:
        - error: HTTP 503 Service Unavailable
        - output: { body: { version: 1.4.2 } }
    expect:
      outputs: { summary: Version 1.4.2 is up and healthy. }
      heals: [{ step: health, error_type: network.503, action: add_delay }]

  - name: another version is not called healthy
    steps:
      free-port: *port
      service: { output: {} }
      health: { output: { body: { version: 1.4.1 } } }
    expect:
      status: failed
      steps: { health: failed, summary: blocked }

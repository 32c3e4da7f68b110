name: self-healing
description: Start a slow service and check its health. The check is refused, then gets a 503, and heals both times.

inputs:
  version:
    type: string
    default: 1.4.2
    pattern: '^\d+\.\d+\.\d+$'
    description: The version that the service should report.

constraints:
  max_heal_attempts: 3

workflow:
  - step: free-port
    agent: shell
    inputs:
      command: >-
        node -e "const probe = require('net').createServer().listen(0, '127.0.0.1', () => {
        console.log(String(probe.address().port)); probe.close() })"
      parse: json
    idempotent: true

  # Stands in for a deployment: it takes a moment to listen, turns its first caller away, and stops after its second.
  - step: service
    agent: shell
    inputs:
      command: node
      env:
        PORT: "{{ workflow.free-port.output.json }}"
        VERSION: "{{ inputs.version }}"
      stdin: |
        const { PORT, VERSION } = process.env;
        let warm = false;
        const server = require('http').createServer((request, response) => {
          response.setHeader('connection', 'close').setHeader('content-type', 'application/json');
          if (warm) {
            console.log('\x1b[32m200\x1b[0m ready');
            response.end(JSON.stringify({ healthy: true, version: VERSION }));
            server.close();
          } else {
            console.log('\x1b[33m503\x1b[0m still warming the cache');
            response.writeHead(503, { 'retry-after': '2' }).end('{"healthy":false}');
            warm = true;
          }
        });
        console.log(`starting version ${VERSION}`);
        setTimeout(() => server.listen(PORT, '127.0.0.1', () => console.log(`listening on port ${PORT}`)), 1200);
    timeout: 1m
    idempotent: true

  - step: health
    agent: http
    inputs:
      url: "http://127.0.0.1:{{ workflow.free-port.output.json }}/health"
    check: output.body.version == inputs.version

  - step: summary
    agent: set
    depends_on: [service]
    inputs:
      text: "Version {{ workflow.health.output.body.version }} is up and healthy."

outputs:
  summary: "{{ workflow.summary.output.text }}"

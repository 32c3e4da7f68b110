title: Test generator and runner, for an API
group: Delivery pipeline
uses: [delivery-gate]

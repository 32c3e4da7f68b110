title: API contract guard
group: Delivery pipeline
uses: [delivery-gate]

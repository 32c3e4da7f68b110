title: Dependency baseline gate
group: Delivery pipeline
uses: [delivery-gate]

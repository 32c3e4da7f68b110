title: Deployment sentinel
group: Delivery pipeline
uses: [delivery-gate]

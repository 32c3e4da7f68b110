title: Pull-request description check
group: Delivery pipeline
uses: [delivery-gate]

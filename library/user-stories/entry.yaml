title: Requirements to user stories
group: Delivery pipeline
uses: [delivery-gate]

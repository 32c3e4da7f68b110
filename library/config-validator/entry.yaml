title: Config validator
group: Delivery pipeline
uses: [delivery-gate]
needs: [Git]

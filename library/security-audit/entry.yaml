title: Security audit
group: Delivery pipeline
uses: [delivery-gate]
needs: [Git]

title: Rollback check
group: Delivery pipeline
uses: [delivery-gate]
needs: [Git]

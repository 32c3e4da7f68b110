title: Context snapshot
group: Delivery pipeline
uses: [delivery-gate]
needs: [Git]

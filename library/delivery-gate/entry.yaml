title: Findings gate, and what the checks share
group: Delivery pipeline
needs: [Node.js]

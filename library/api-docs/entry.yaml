title: Documentation generator, for TypeScript and Postman
group: Delivery pipeline
uses: [delivery-gate]

title: Start from a webhook
group: Basics
uses: [await-merge]

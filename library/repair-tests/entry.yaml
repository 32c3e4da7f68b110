title: Repair failing tests
group: With models
needs: [npm]

title: Plan, execute, verify and fix
group: With models
needs: [npm]

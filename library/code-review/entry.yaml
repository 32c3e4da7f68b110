title: Parallel code review with a judge
group: With models
needs: [Git]

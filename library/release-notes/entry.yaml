title: Release notes with a fact check
group: With models
needs: [Git]

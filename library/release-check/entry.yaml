title: Release check with repair
group: Releases
needs: [git, npm]

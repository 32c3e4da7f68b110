title: Check a branch in a worktree
group: Basics
needs: [Git]

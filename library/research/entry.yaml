title: Research with subagents
group: With models

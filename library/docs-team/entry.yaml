title: A team that writes a guide
group: With models

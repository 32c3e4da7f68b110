title: Debug by competing hypotheses
group: With models

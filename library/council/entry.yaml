title: Council of reviewers
group: With models

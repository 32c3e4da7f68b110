title: Crawler with a verifier
group: With models

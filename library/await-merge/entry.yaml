title: Wait for an event
group: Basics

title: Fan out over a list
group: Basics

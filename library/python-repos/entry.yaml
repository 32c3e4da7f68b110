title: Call a routine, and cache a step
group: Basics

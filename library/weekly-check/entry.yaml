title: Run on a schedule
group: Basics

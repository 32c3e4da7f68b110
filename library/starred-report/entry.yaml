title: Starred repositories
group: Reports

title: Alert on a failed delivery check
group: Delivery pipeline

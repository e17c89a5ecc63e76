title: Systems Manager
operations: [GetParameter]

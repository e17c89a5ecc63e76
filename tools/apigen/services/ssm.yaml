operations: [GetParameter]

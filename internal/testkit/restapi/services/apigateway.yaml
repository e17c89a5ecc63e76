title: API Gateway
operations: [GetExport, GetResources]
omit: [resourceMethods]

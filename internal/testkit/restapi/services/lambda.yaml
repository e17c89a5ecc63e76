operations: [AddPermission, DeleteFunction, GetPolicy, Invoke, PutFunctionEventInvokeConfig, UntagResource]

operations: [GetSubscriptionState]

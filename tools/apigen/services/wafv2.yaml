title: WAFv2
shapes:
  # In the Go SDK, and not yet in botocore.
  CreateWebACLRequest: {members: {AnalyticsConfig: {shape: AnalyticsConfig}}}
  UpdateWebACLRequest: {members: {AnalyticsConfig: {shape: AnalyticsConfig}}}
  WebACL: {members: {AnalyticsConfig: {shape: AnalyticsConfig}}}
  AnalyticsConfig: {type: structure, required: [Mode], members: {Mode: {shape: AnalyticsMode}}}
  AnalyticsMode: {type: string, enum: [CROSS_REGION, DISABLED]}
  AssociationConfig: {members: {ChallengeJavascriptSdkInjection: {shape: ChallengeJavascriptSdkInjection}}}
  ChallengeJavascriptSdkInjection: {type: map, key: {shape: AnyString}, value: {shape: ChallengeJavascriptSdkInjectionConfig}}
  ChallengeJavascriptSdkInjectionConfig: {type: structure}
  MonetizationConfig: {members: {ConnectedAccountConfigs: {shape: ConnectedAccountConfigs}}}
  ConnectedAccountConfigs: {type: list, member: {shape: ConnectedAccountConfig}}
  ConnectedAccountConfig:
    type: structure
    required: [ConnectedAccountArn, PaymentNetworks]
    members: {ConnectedAccountArn: {shape: AnyString}, PaymentNetworks: {shape: ConnectedAccountChainConfigs}}
  ConnectedAccountChainConfigs: {type: list, min: 1, max: 2, member: {shape: ConnectedAccountChainConfig}}
  ConnectedAccountChainConfig:
    type: structure
    required: [Chain, Prices]
    members: {Chain: {shape: ConnectedAccountChain}, Prices: {shape: ConnectedAccountPrices}}
  ConnectedAccountChain: {type: string, enum: [BASE, SOLANA]}
  ConnectedAccountPrices: {type: list, min: 1, max: 1, member: {shape: ConnectedAccountPrice}}
  ConnectedAccountPrice:
    type: structure
    required: [Amount, Currency]
    members: {Amount: {shape: AnyString}, Currency: {shape: CryptoCurrency}}
  AnyString: {type: string}
  # The model allows 64 characters, but the service holds to the 30 of its docs.
  SingleQueryArgument: {members: {Name: {shape: QueryArgumentName}}}
  RateLimitQueryArgument: {members: {Name: {shape: QueryArgumentName}}}
  QueryArgumentName: {type: string, min: 1, max: 30, pattern: '.*\S.*'}

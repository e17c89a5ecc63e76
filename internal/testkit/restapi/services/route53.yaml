operations: [ChangeResourceRecordSets, ChangeTagsForResource, CreateHostedZone, GetHostedZone, ListResourceRecordSets]
omit: [CidrRoutingConfig, GeoLocation, GeoProximityLocation, Region, VPCRegion]
shapes:
  PageMaxItems: {type: integer} # as in the Go SDK

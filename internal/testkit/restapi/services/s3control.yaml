operations: [ListTagsForResource, TagResource, UntagResource]
shapes:
  # The model's pattern wants a region, which a bucket's ARN does not have.
  S3ResourceArn: {pattern: 'arn:[^:]+:s3(express)?:.*'}

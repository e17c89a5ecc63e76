operations: [
  DeleteBucket, DeleteObjects, GetBucketAcl, GetBucketLocation, GetBucketPolicy, GetObject, HeadObject, ListBuckets, ListObjectsV2,
  PutBucketAcl, PutBucketPolicy, PutObject,
]
max_enum: 12
keep: [
  Bucket, Buckets, Name, CreationDate, LocationConstraint, Policy, Key, Body, ContentLength, ContentType, ContentEncoding, ETag,
  ChecksumCRC32, LastModified, IfModifiedSince, Metadata, ObjectLockRetainUntilDate, Delete, Objects, Deleted, Quiet, Contents, Size,
  Prefix, MaxKeys, OptionalObjectAttributes, AccessControlPolicy, Grants, Grantee, Permission, Type, ID, URI,
]
errors: {NoSuchBucketPolicy: 404}
shapes:
  # The model has neither the names of these documents, nor that a bucket's location is a document by itself.
  ListBucketsOutput: {locationName: ListAllMyBucketsResult}
  ListObjectsV2Output: {locationName: ListBucketResult}
  GetBucketLocationOutput: {unwrapped: LocationConstraint}

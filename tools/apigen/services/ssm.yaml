title: Systems Manager
operations:
  - AddTagsToResource
  - DeleteParameter
  - DescribeParameters
  - GetParameter
  - GetParameters
  - GetParametersByPath
  - ListTagsForResource
  - PutParameter
  - RemoveTagsFromResource
secrets: [PutParameterRequest.Value]

account: "111122223333"
region: us-east-1
calls:
- call: route53.CreateHostedZone
  id: /hostedzone/Z1SHOP
  assigned: {NameServers: a.example.net b.example.net}
  input: {Name: example.com, CallerReference: shop}
- call: acm.RequestCertificate
  id: issued
  assigned: {Status: ISSUED, NotBefore: "2024-05-01T12:00:00Z", ResourceRecord.example.com: _a.example.com. _b.acm-validations.aws.}
  input: {DomainName: example.com, SubjectAlternativeNames: ["*.example.com"], ValidationMethod: DNS}
- {call: acm.RequestCertificate, id: later, input: {DomainName: example.com, ValidationMethod: DNS}}
- {call: acm.RequestCertificate, id: revoked, assigned: {Status: REVOKED}, input: {DomainName: example.org}}
- call: iam.CreateRole
  id: arn:aws:iam::111122223333:role/app
  assigned: {CreateDate: "2024-05-01T12:00:00Z"}
  input:
    RoleName: app
    AssumeRolePolicyDocument: '{"Statement":{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"Service":"lambda.amazonaws.com"}}}'
- call: iam.CreatePolicy
  id: ANPAEXAMPLEEXAMPLE001
  input: {PolicyName: read, PolicyDocument: &read '{"Version":"2012-10-17","Statement":{"Effect":"Allow","Action":"s3:*","Resource":"*"}}'}
- {call: iam.CreatePolicyVersion, id: v7, input: {PolicyArn: "arn:aws:iam::111122223333:policy/read", PolicyDocument: *read, SetAsDefault: true}}
- {call: iam.CreateInstanceProfile, id: node, input: {InstanceProfileName: node}}
- call: lambda.CreateFunction
  id: hello
  assigned: {CodeSha256: aGFzaA==, CodeSize: "12"}
  input: {FunctionName: hello, Role: "arn:aws:iam::111122223333:role/app", Runtime: python3.13, Handler: a.b, Code: {}}
- {call: lambda.PublishVersion, id: "41", input: {FunctionName: hello}}
- {call: lambda.PublishVersion, id: "arn:aws:lambda:us-east-1:111122223333:function:hello:7", input: {FunctionName: hello}}
- {call: lambda.CreateAlias, id: live, input: {FunctionName: hello, Name: live, FunctionVersion: "7"}}
- {call: cognito.CreateUserPool, id: us-east-1_Shop, input: {PoolName: shop}}
- {call: cognito.CreateUserPoolClient, id: web1, input: {UserPoolId: us-east-1_Shop, ClientName: web}}
- {call: cognito.CreateUserPoolDomain, id: shop, input: {UserPoolId: us-east-1_Shop, Domain: shop}}
- {call: apigateway.CreateRestApi, id: api1, assigned: {rootResourceId: root1}, input: {name: shop}}
- {call: apigateway.CreateResource, id: pets1, input: {restApiId: api1, parentId: root1, pathPart: pets}}
- {call: apigateway.PutMethod, input: {restApiId: api1, resourceId: pets1, httpMethod: GET, authorizationType: NONE}}
- {call: apigateway.PutIntegration, input: {restApiId: api1, resourceId: pets1, http_method: GET, type: MOCK}}
- {call: apigateway.CreateDeployment, id: dep1, input: {restApiId: api1}}
- {call: apigateway.CreateStage, id: live, input: {restApiId: api1, stageName: live, deploymentId: dep1}}
- {call: logs.CreateLogGroup, id: "arn:aws:logs:us-east-1:111122223333:log-group:app:*", input: {logGroupName: app}}
- {call: s3.CreateBucket, id: "arn:aws:s3:::files", input: {Bucket: files}}
- {call: s3.PutBucketVersioning, input: {Bucket: files, VersioningConfiguration: {Status: Enabled}}}
- {call: s3.PutObject, id: Ab.c_1, input: {Bucket: files, Key: ca.pem, Body: some text}}
- call: firehose.CreateDeliveryStream
  id: logs
  input: {DeliveryStreamName: logs, S3DestinationConfiguration: {BucketARN: "arn:aws:s3:::files", RoleARN: "arn:aws:iam::111122223333:role/app"}}
- {call: ssm.PutParameter, id: /app/port, input: {Name: /app/port, Type: String, Value: "80"}}
- {call: ecs.CreateCluster, id: default, input: {}}
- {call: ecs.RegisterTaskDefinition, id: "web:42", input: {family: web, containerDefinitions: &app [{name: app, image: nginx, memory: 64}]}}
- {call: ecs.RegisterTaskDefinition, id: "web:2", input: {family: web, containerDefinitions: *app}}
- {call: ecs.RegisterTaskDefinition, input: {family: web, containerDefinitions: *app}}
- {call: ecs.CreateService, id: web, input: {serviceName: web, taskDefinition: web, desiredCount: 0}}
- {call: ec2.CreateLaunchTemplate, input: {LaunchTemplateName: node, LaunchTemplateData: {ImageId: ami-0123456789abcdef0}}}
- call: autoscaling.CreateAutoScalingGroup
  id: 11111111-2222
  input: {AutoScalingGroupName: nodes, LaunchTemplate: {LaunchTemplateName: node}, MinSize: 0, MaxSize: 1, AvailabilityZones: [us-east-1a]}

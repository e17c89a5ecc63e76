operations: [AssumeRole, AssumeRoleWithWebIdentity, GetCallerIdentity, GetSessionToken]

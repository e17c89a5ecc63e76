package neighbour

// UserPools answers for Cognito.
type UserPools any

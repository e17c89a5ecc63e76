package neighbour

// Functions answers for Lambda.
type Functions any

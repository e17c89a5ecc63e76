package waf

// EvaluateWithin lets a test run out of steps sooner.
var EvaluateWithin = evaluateWithin

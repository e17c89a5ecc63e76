// Package modeltest holds the seeded tests that span services. One checks what must hold after any sequence of calls,
// and the other that no input which the API models allow makes the server fail.
//
// Both are short by default. For a longer search, from another seed:
//
//	go test ./internal/testkit/modeltest -seed 7 -effort 50
package modeltest

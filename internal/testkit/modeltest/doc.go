// Package modeltest holds the tests that span services, and take their operations from the one list of them. One checks
// what must hold after any sequence of calls, and another that no input which the API models allow makes the server fail.
// Both are seeded, and short by default. For a longer search, from another seed:
//
//	go test ./internal/testkit/modeltest -seed 7 -effort 50
//
// Both start from the calls in testdata. A companion can add its own, in files of the same names in its testdata/modeltest.
//
// The fuzz targets try each protocol's codec on every generated type:
//
//	go test ./internal/testkit/modeltest -run '^$' -fuzz '^FuzzRESTXML$' -fuzzminimizetime 1s
package modeltest

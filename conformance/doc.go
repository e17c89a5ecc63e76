// Package conformance holds black-box cases that state how AWS answers, and the test that runs them. See README.md.
package conformance

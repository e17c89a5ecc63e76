package testkit

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/fakelb/fakelb/internal/service/engine"
)

// CallJSON runs an operation such as "iam.GetRole" in Account and Region. It suits tests that span many services.
func (s *Server) CallJSON(name, input string) (output string, _ error) {
	service, operation, _ := strings.Cut(name, ".")
	for _, api := range s.Running().APIs() {
		if op, ok := api.Operation(operation); ok && api.Name == service {
			in := op.NewInput()
			OK(0, json.Unmarshal([]byte(input), in))(s.t)
			outcome, err := s.Running().Engine.Call(s.t.Context(), engine.Caller{Account: Account, Region: Region}, op, in)
			return string(OK(json.Marshal(outcome.Output))(s.t)), err
		}
	}
	return "", fmt.Errorf("there is no operation %s", name)
}

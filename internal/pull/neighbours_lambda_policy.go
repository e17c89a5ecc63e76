package pull

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/fakelb/fakelb/internal/api/lambdaapi"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// permission is a statement of the kind that AddPermission writes.
type permission struct {
	Sid, Effect, Action string
	Principal           json.RawMessage
	// Condition holds values by operator and key.
	Condition map[string]map[string]string
}

// permissionsIn returns the calls that write the policy of a function, or of its version or alias.
func (c *copier) permissionsIn(policy, function, qualifier string) (calls []fixture.Call) {
	var document struct{ Statement []json.RawMessage }
	whole := policy == "" || json.Unmarshal([]byte(policy), &document) == nil
	for _, statement := range document.Statement {
		var p permission
		in := &lambdaapi.AddPermissionInput{FunctionName: function, Qualifier: opt.NonZero(qualifier)}
		if json.Unmarshal(statement, &p) == nil && p.fill(in) {
			calls = append(calls, fixture.Call{Input: in})
		} else {
			whole = false
		}
	}
	if !whole {
		c.leaveOut("Those statements in a policy of the function %s that AddPermission cannot write.", function)
	}
	return calls
}

// fill reports whether the input can say all that p does.
func (p permission) fill(in *lambdaapi.AddPermissionInput) bool {
	in.StatementId, in.Action = p.Sid, p.Action
	var principal struct{ AWS, Service string }
	if json.Unmarshal(p.Principal, &in.Principal) != nil && json.Unmarshal(p.Principal, &principal) == nil {
		in.Principal = cmp.Or(principal.Service, principal.AWS)
	}
	for operator, values := range p.Condition {
		for key, value := range values {
			switch strings.ToLower(operator + " " + key) {
			case "arnlike aws:sourcearn":
				in.SourceArn = &value
			case "stringequals aws:sourceaccount":
				in.SourceAccount = &value
			case "stringequals aws:principalorgid":
				in.PrincipalOrgID = &value
			case "stringequals lambda:eventsourcetoken":
				in.EventSourceToken = new(placeholder)
			case "stringequals lambda:functionurlauthtype":
				in.FunctionUrlAuthType = lambdaapi.FunctionUrlAuthType(value)
			case "bool lambda:invokedviafunctionurl":
				in.InvokedViaFunctionUrl = new(value == "true")
			default:
				return false
			}
		}
	}
	return p.Effect == "Allow" && p.Sid != "" && p.Action != "" && in.Principal != ""
}

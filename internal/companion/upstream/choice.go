package upstream

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/service"
)

// Choice says which services go to the emulator. It knows them by the names for which their requests are signed.
type Choice struct {
	// only is empty if all go but those that stay.
	only, stay []string
}

// Choose returns the choice of the services in only, or if that is empty, of all but ELB and WAF.
// A service that fakelb has may also go by fakelb's name for it.
func Choose(only []string, services []service.Definition) (choice Choice, err error) {
	signingNames := map[string]string{}
	for _, d := range services {
		if signingNames[d.API.Name] = d.API.SigningName; !d.Companion {
			choice.stay = append(choice.stay, d.API.SigningName)
		}
	}
	for _, name := range only {
		signingName, known := signingNames[strings.ToLower(name)]
		if !known {
			signingName = strings.ToLower(name)
		}
		switch {
		case signingName == "" || strings.Trim(signingName, "abcdefghijklmnopqrstuvwxyz0123456789-.") != "":
			return Choice{}, fmt.Errorf("--upstream-only needs the name of a service, such as sqs, not %.40q", name)
		case slices.Contains(choice.stay, signingName):
			return Choice{}, fmt.Errorf("--upstream-only cannot name %s: fakelb always answers ELB and WAF itself", name)
		}
		choice.only = append(choice.only, signingName)
	}
	return choice, nil
}

// Serves reports whether the calls that are signed for a service go to the emulator.
func (c Choice) Serves(signingName string) bool {
	if c.only == nil {
		return !slices.Contains(c.stay, signingName)
	}
	return slices.Contains(c.only, signingName)
}

// Bypasses reports whether a service, if the emulator answers it, makes or looks for load balancers and web ACLs
// among the emulator's own.
func Bypasses(signingName string) bool {
	return slices.Contains([]string{"autoscaling", "cloudcontrolapi", "cloudformation", "ecs", "tagging"}, signingName)
}

package elbv2

import (
	"fmt"
	"strings"

	"github.com/fakelb/fakelb/internal/service/view"
)

// These records have no name, so each tells the journal which one it is by its parent's.

func (l *listener) ShortName() string {
	at := view.Endpoint{Protocol: view.Protocol(l.Protocol), Port: l.Port}
	return strings.TrimSpace(at.String() + " of " + view.NameIn(l.LoadBalancerARN)) // a gateway's has no protocol or port
}

func (r *listenerRule) ShortName() string {
	if r.Priority == 0 {
		return "default of " + view.NameIn(r.LoadBalancerARN)
	}
	return fmt.Sprint(r.Priority, " of ", view.NameIn(r.LoadBalancerARN))
}

func (t *target) ShortName() string {
	return view.Target{ID: t.ID, Port: t.Port}.Name() + " in " + view.NameIn(t.GroupARN)
}

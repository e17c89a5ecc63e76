package elbv2

import (
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/store"
)

// What is limited among all the listeners of a load balancer.
const (
	quicListeners      = "QUIC"
	udpListeners       = "UDP"
	verifyingListeners = "verify"
	addedCertificates  = "certificates"
)

var listenerTotals = store.NewTally(listeners.Table, (*listener).shares)

func (l *listener) shares() (shares []store.Share) {
	add := func(item string, applies bool, amount int) {
		if applies {
			shares = append(shares, store.Share{Owner: l.LoadBalancerARN, Item: item, Amount: amount})
		}
	}
	add(quicListeners, isQUIC(l.Protocol), 1)
	add(udpListeners, isUDP(l.Protocol), 1)
	add(verifyingListeners, l.verifiesClients(), 1)
	add(addedCertificates, len(l.Certificates) > 0, len(l.Certificates))
	return shares
}

// amongSiblings returns the total of an item over the other listeners of l's load balancer.
func (l *listener) amongSiblings(c *call.Context, item string) int {
	total := listenerTotals.Total(c.Tx, l.LoadBalancerARN, item)
	if stored, ok := listeners.Get(c.Tx, l.ARN); ok {
		for _, own := range stored.shares() {
			if own.Item == item {
				total -= own.Amount
			}
		}
	}
	return total
}

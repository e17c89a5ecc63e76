package main

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
)

const (
	// proxiedPath has the floor, as the target, answer with 1,000 bytes.
	proxiedPath     = "/1000"
	rulesOnListener = 100
	targetAddress   = "10.0.0.10"
)

// nginxConfig makes nginx one process, so that all of its time is counted.
const nginxConfig = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
	access_log off; keepalive_requests 1000000;
	client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
	upstream target { server %s; keepalive 100; keepalive_requests 1000000; }
	server {
		listen 127.0.0.1:%s;
		location / { proxy_pass http://target; proxy_http_version 1.1; proxy_set_header Connection ""; }
	}
}`

func (b *bench) measureProxy() error {
	target, err := b.startFloor()
	if err != nil {
		return err
	}
	defer target.stop()
	address := strings.TrimPrefix(target.url, "http://")

	var measurements []measurement
	for _, start := range []func() (*process, error){
		func() (*process, error) { return b.startBareProxy(address) },
		func() (*process, error) { return b.startNginx(address) },
		func() (*process, error) { return b.startSite(address, 0, 0) },
		func() (*process, error) { return b.startSite(address, b.groups, rulesOnListener) },
	} {
		p, err := start()
		if err != nil {
			return err
		}
		if p == nil {
			measurements = append(measurements, nil)
			continue
		}
		defer p.stop()
		measurements = append(measurements, b.cpuOf(&subject{process: p}, work{job: getProxied}))
	}
	us, err := medians(b.rounds, measurements...)
	if err != nil {
		return err
	}
	b.heading("CPU time for each proxied request", "µs", "÷ bare Go proxy")
	crowded := fmt.Sprintf("fakelb, with %d other accounts and %d rules", b.groups, rulesOnListener)
	for i, title := range []string{"Bare Go proxy", "nginx", "fakelb", crowded} {
		if us[i] > 0 {
			b.row(title, figure(us[i]), figure(us[i]/us[0]))
		}
	}
	return nil
}

func getProxied(_ *account, send sender, _ int) error {
	_, err := send(request{method: http.MethodGet, path: proxiedPath, host: "web.localhost"})
	return err
}

func (b *bench) startBareProxy(target string) (*process, error) {
	return b.start(b.path("floor"), func(port string) []string { return []string{"127.0.0.1:" + port, target} })
}

// startNginx returns nil if nginx is left out.
func (b *bench) startNginx(target string) (*process, error) {
	if b.nginx == "" {
		return nil, nil
	}
	var written error
	p, err := b.start(b.nginx, func(port string) []string {
		written = os.WriteFile(b.path("nginx.conf"), fmt.Appendf(nil, nginxConfig, target, port), 0o600)
		return []string{"-p", b.dir, "-c", b.path("nginx.conf"), "-e", "stderr"}
	})
	return p, cmp.Or(written, err)
}

// startSite returns a fakelb that is reached at its traffic port. There, web.localhost forwards what none of its rules match.
// Each of the other accounts has a load balancer with a target too.
func (b *bench) startSite(target string, otherAccounts, rules int) (*process, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	p, err := b.startFakelb("--memory", "--traffic=127.0.0.1:"+port, "--target="+targetAddress+"="+target)
	if err != nil {
		return nil, err
	}
	err = inParallel(connections, func(i int) bool { return i <= otherAccounts }, func(i int) error {
		if i == 0 {
			return createSite(p.send, accountID(0), "web", targetAddress, rules)
		}
		return createSite(p.send, accountID(i), fmt.Sprint("other-", i), "10.0.0.11", 0)
	})
	if err != nil {
		p.stop()
		return nil, err
	}
	p.url = "http://127.0.0.1:" + port
	return p, nil
}

func createSite(send sender, id, name, target string, rules int) (err error) {
	call := func(action, parameters, result string) string {
		var reply []byte
		if err == nil {
			reply, err = send(elbCall(id, action, parameters))
		}
		return url.QueryEscape(element(reply, result))
	}
	lb := call("CreateLoadBalancer", "Subnets.member.1=subnet-1&Subnets.member.2=subnet-2&Name="+name, "LoadBalancerArn")
	group := call("CreateTargetGroup", "Name=web&Protocol=HTTP&Port=80&VpcId=vpc-1&TargetType=ip", "TargetGroupArn")
	call("RegisterTargets", "TargetGroupArn="+group+"&Targets.member.1.Id="+target, "")
	forward := func(list string) string {
		return "&" + list + ".member.1.Type=forward&" + list + ".member.1.TargetGroupArn=" + group
	}
	listener := call("CreateListener", "Protocol=HTTP&Port=80&LoadBalancerArn="+lb+forward("DefaultActions"), "ListenerArn")
	for i := range rules {
		field, value := "path-pattern", fmt.Sprintf("/service-%d/*", i)
		if i%2 == 1 {
			field, value = "host-header", fmt.Sprintf("*.site-%d.test", i)
		}
		condition := "&Conditions.member.1.Field=" + field + "&Conditions.member.1.Values.member.1=" + value
		call("CreateRule", fmt.Sprint("ListenerArn=", listener, "&Priority=", i+1, condition, forward("Actions")), "")
	}
	return err
}

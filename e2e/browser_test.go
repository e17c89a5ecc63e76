//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// The widths that the console is made for.
const (
	laptop = 1440
	tablet = 768
)

// page is a tab of a headless Chromium, which is $CHROMIUM or on the PATH.
type page struct {
	t   *testing.T
	ctx context.Context
}

// browse opens a URL. The test fails if a script throws, or if the Content-Security-Policy stops anything.
func browse(t *testing.T, width int64, url string) *page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium does not start as root without it
	)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	ctx, stopChromium := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)

	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil {
				return
			}
			if !strings.HasPrefix(m.Text, "Failed to load resource") { // the server's refusals, which the page shows
				t.Errorf("the page logged: %s", m)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stopChromium()
		cancel()
		<-done
	})

	p := &page{t, ctx}
	p.do(chromedp.EmulateViewport(width, 900), chromedp.Navigate(url))
	return p
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) click(selector string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// enter types over what a field holds, and presses Enter.
func (p *page) enter(selector, text string) {
	p.t.Helper()
	p.eval(fmt.Sprintf("document.querySelector(%q).select()", selector))
	p.do(chromedp.SendKeys(chromedp.CSS(selector), kb.Backspace+text+kb.Enter))
}

// eval returns the value of a JavaScript expression as text.
func (p *page) eval(expression string) string {
	p.t.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return text
}

// await waits until the page, which refreshes by itself, gives an expression a value that is as wanted.
func (p *page) await(expression, wanted string, isWanted func(string) bool) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if got := p.eval(expression); isWanted(got) {
			return
		} else if time.Now().After(deadline) {
			p.t.Fatalf("%s\n got %s\nwant %s", expression, got, wanted)
		}
	}
}

func (p *page) equals(expression, want string) {
	p.t.Helper()
	p.await(expression, want, func(got string) bool { return got == want })
}

// textOf is the expression for what a reader sees of the elements that a selector finds, with a bar between each two.
func textOf(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.innerText.replace(/\s+/g, " ").trim()).join(" | ")`, selector)
}

func (p *page) shows(selector string, texts ...string) {
	p.t.Helper()
	for _, want := range texts {
		p.await(textOf(selector), "a text with "+want, func(got string) bool { return strings.Contains(got, want) })
	}
}

// inSight waits until the top of an element is on the screen, and nothing covers it.
func (p *page) inSight(selector string) {
	p.t.Helper()
	p.equals(fmt.Sprintf(`((e) => {
		const box = e?.getBoundingClientRect();
		return e?.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 8));
	})(document.querySelector(%q))`, selector), "true")
}

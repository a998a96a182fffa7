package inspector

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tiercel-crawler/tiercel/internal/query/report/reporttest"
	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

// browser is a tab of a real Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) browser {
	t.Helper()
	if testing.Short() {
		t.Skip("Chromium is slow to start")
	}
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("TIERCEL_REQUIRE_BROWSER") == "" {
		t.Skip("there is no chromium on PATH")
	}
	expect.NoError(t, err)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it refuses to start as root otherwise
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	// A headless window does not always have the focus.
	_, err = chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	expect.NoError(t, err)
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	expect.NoError(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	expect.NoError(b.t, err)
	return value
}

// arrive takes a step that loads a screen, and waits until that is complete.
func (b browser) arrive(step chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, step)
	expect.NoError(b.t, err)
	b.await(`document.readyState === "complete" && !document.querySelector("meta[http-equiv=refresh]")`)
}

func (b browser) await(condition string) {
	b.t.Helper()
	for {
		// It may fail while the screen is loaded again.
		if done, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](condition)); done {
			return
		}
		expect.NoError(b.t, b.ctx.Err())
		time.Sleep(50 * time.Millisecond)
	}
}

// tabTo presses Tab until the focus is on an element that a selector matches, and returns how often.
func (b browser) tabTo(selector string) (presses int) {
	b.t.Helper()
	for ; presses < 100; presses++ {
		if evaluate[bool](b, fmt.Sprintf(`document.activeElement.matches(%q)`, selector)) {
			if evaluate[string](b, `getComputedStyle(document.activeElement).outlineStyle`) == "none" {
				b.t.Errorf("the focus on %s does not show", selector)
			}
			return presses
		}
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	b.t.Fatalf("Tab does not reach %s", selector)
	return presses
}

// follow takes a link within the screen by keyboard, and returns the presses of Tab.
func (b browser) follow(selector string) (presses int) {
	b.t.Helper()
	presses = b.tabTo(selector)
	b.do(chromedp.KeyEvent(kb.Enter))
	return presses
}

// goBack presses Back, and waits for the screen at an address. It may come from a cache, without a response.
func (b browser) goBack(address string) {
	b.t.Helper()
	evaluate[bool](b, `setTimeout(() => history.back()), true`)
	b.await(fmt.Sprintf(`location.pathname + location.search === %q && document.readyState === "complete"`, address))
}

// enter goes to an element by keyboard, types, presses Enter and checks the next screen.
func (b browser) enter(selector, typed string, want ...string) {
	b.t.Helper()
	b.tabTo(selector)
	b.arrive(chromedp.KeyEvent(typed + kb.Enter))
	contains(b.t, "the screen after "+selector, evaluate[string](b, `document.querySelector("main").innerText`), want...)
}

func (b browser) prefer(scheme string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	expect.NoError(b.t, err)
}

// cutOnAPhone gives the text of the pickers that are too narrow for their choice, and of the host names that break inside a label.
const cutOnAPhone = `[...document.querySelectorAll(".versions select")].filter(picker => picker.offsetWidth < 180)
	.concat([...document.querySelectorAll(".host")].filter(host => [...host.childNodes].some(label => {
		const range = document.createRange()
		range.selectNodeContents(label)
		return range.getClientRects().length > 1
	}))).map(element => element.textContent).join()`

func TestInChromium(t *testing.T) {
	t.Parallel()
	b := startBrowser(t)
	c := reporttest.Sample(t)
	server := httptest.NewServer(inspect(t, c.Setup.Database, Access{LoopbackOnly: true, Token: "secret"}))
	defer server.Close()
	b.do(chromedp.EmulateViewport(1280, 800))
	console := chromedp.Console(b.ctx)

	b.arrive(chromedp.Navigate(server.URL + "/pages?state=error"))
	b.enter(`input[name=token]`, "secret", "1 URL", "/gone")
	if address := evaluate[string](b, `location.href`); strings.Contains(address, "secret") {
		t.Errorf("the token stays in the address %s", address)
	}
	b.enter(`nav a[href="/pages"]`, "", "21 URLs")
	b.enter(`input[name=text]`, "reprint", "1 URL")
	b.goBack("/pages")
	if typed := evaluate[string](b, `document.querySelector("input[name=text]").value`); typed != "" {
		t.Errorf("after Back, the list of all pages has %q in its filter", typed)
	}
	b.enter(`input[name=text]`, "reprint", "1 URL")
	b.enter(`tbody a`, "", "near copy", "Neighbourhood")
	if presses := b.follow(`.skip`) + b.follow(`a[href="#text"]`) + b.tabTo(`.text`); presses > 5 {
		t.Errorf("it takes %d presses of Tab to reach the main text", presses)
	}
	b.follow(`a[href="#in"]`)
	b.enter(`a[href^="/class?"]`, "", "Reprinted with permission.")
	b.enter(`input[type=search]`, "falcon", "A falcon costs twelve crowns")
	b.enter(`nav a[href="/audit"]`, "", "Broken links")

	b.arrive(chromedp.Navigate(server.URL + "/pages?from=1"))
	if presses := b.follow(`.skip`) + b.tabTo(`#from-previous`); presses > 12 {
		t.Errorf("it takes %d presses of Tab to reach the pager", presses)
	}
	b.arrive(chromedp.Navigate(server.URL + "/page?url=/"))
	b.enter(`#out-page`, "2", "11–")
	b.enter(`#out-previous`, "", "1–10")
	b.await(`document.activeElement.id === "out-previous"`)

	b.arrive(chromedp.Navigate(server.URL + "/?live"))
	b.tabTo(`main a.button`)
	evaluate[bool](b, `document.querySelector("iframe").onload = () => { window.reloaded = true }, true`)
	b.await(`window.reloaded && frames[0].document.querySelector(".tiles") !== null`)
	if !evaluate[bool](b, `document.activeElement.matches("main a.button")`) {
		t.Error("following live loses the keyboard's focus")
	}

	for scheme, light := range map[string]bool{"light": true, "dark": false} {
		b.prefer(scheme)
		if got := evaluate[bool](b, `getComputedStyle(document.body).backgroundColor.match(/\d+/g).every(part => part > 128)`); got != light {
			t.Errorf("for a %s scheme, the background is light: %t", scheme, got)
		}
	}

	b.do(chromedp.EmulateViewport(360, 700))
	for _, target := range sampleScreens() {
		b.arrive(chromedp.Navigate(server.URL + target))
		if excess := evaluate[int](b, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); excess > 0 {
			t.Errorf("%s is %d pixels too wide for a narrow window", target, excess)
		}
		if cut := evaluate[string](b, cutOnAPhone); cut != "" {
			t.Errorf("on a phone, %s cuts or breaks %q", target, cut)
		}
	}

	evaluate[bool](b, `console.log("the end"), true`)
	for message, err := range console {
		expect.NoError(t, err)
		if message.Text == "the end" {
			break
		}
		if !strings.Contains(message.Text, "401") && message.Type != "debug" {
			t.Errorf("the browser complains: %s", message)
		}
	}
}

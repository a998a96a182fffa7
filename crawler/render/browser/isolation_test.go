package browser

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

const stranger = "http://stranger.test"

// byQuery returns the page's requests for /data.
func (a *app) byQuery() map[string]*Request {
	requests := map[string]*Request{}
	for _, r := range a.requests {
		if query, ok := strings.CutPrefix(r.URL, origin+"/data?"); ok {
			requests[query] = r
		}
	}
	return requests
}

func namesInitiators(t *testing.T, pool *Pool) {
	t.Helper()
	// Each way to ask hides its origin as well as it can.
	const askers = `
		const ask = name => "fetch('` + origin + `/data?" + name + "', {mode: 'no-cors', referrerPolicy: 'no-referrer'})";
		const askInAllWays = who => Promise.all([
			eval(ask(who)),
			new Promise(done => new Worker(URL.createObjectURL(new Blob([ask(who + '-worker') + '.then(() => postMessage(0))']))).onmessage = done),
			new Promise(done => {
				window.childDone = done;
				document.documentElement.appendChild(document.createElement('iframe')).srcdoc =
					'<script>' + ask(who + '-child') + '.then(parent.childDone)<' + '/script>';
			}),
		]);`
	a := newApp(askers + `onmessage = () => askInAllWays('own').then(() => add('done'));
		root.innerHTML = '<iframe src="` + stranger + `/frame"></iframe>'`)
	a.answers[stranger+"/frame"] = text("text/html", "<script>"+askers+`askInAllWays('other').then(() => location = '`+origin+`/data?other-move')</script>`)
	a.answers["/data"] = text("text/html", `<script>parent.postMessage(0, '*')</script>`)
	mustRender(t, pool, a, "<p>done")

	requests := a.byQuery()
	for _, name := range []string{"own", "own-worker", "own-child", "other", "other-worker", "other-child", "other-move"} {
		r := requests[name]
		if r == nil || !slices.Contains(r.Initiators, origin) || slices.Contains(r.Initiators, stranger) != strings.HasPrefix(name, "other") {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func keepsCookieRules(t *testing.T, pool *Pool) {
	t.Helper()
	a := newApp(`add('[' + document.cookie + ']'); document.cookie = 'made=1; SameSite=Strict';
		root.insertAdjacentHTML('beforeend', '<iframe src="` + stranger + `/frame"></iframe>');
		Promise.all([get('/data?own'), get('/data?omit', {credentials: 'omit'}), new Promise(done => onmessage = done)]).then(() => add('done'))`)
	a.cookies = []string{"session=1; HttpOnly; SameSite=Strict", "lax=1; HttpOnly", "secure=1; Secure", "folder=1; Path=/folder"}
	a.answers[stranger+"/frame"] = text("text/html",
		`<script>fetch('`+origin+`/data?other', {method: 'POST', mode: 'no-cors', credentials: 'include'}).then(() => parent.postMessage(0, '*'))</script>`)
	a.waitFor = "p + iframe + p"
	result := mustRender(t, pool, a, "[token=1]")

	for name, want := range map[string]string{"own": "session=1; lax=1; token=1; made=1", "omit": "", "other": ""} {
		if got := a.byQuery()[name].Header.Get("Cookie"); got != want {
			t.Errorf("%s: got the cookies %q, want %q", name, got, want)
		}
	}
	if len(result.Cookies) != 1 || result.Cookies[0].Name != "made" || result.Cookies[0].SameSite != http.SameSiteStrictMode {
		t.Errorf("new cookies: %+v", result.Cookies)
	}
}

package browser

import (
	"strings"
	"testing"
	"time"
)

func finishesAnimations(t *testing.T, pool *Pool) {
	t.Helper()
	const page = `add('<b id="shown">0</b>');
		const countBy = (clock, duration) => {
			const began = clock();
			requestAnimationFrame(function step(time) {
				const part = Math.min(((clock === now ? time : clock()) - began) / duration, 1);
				shown.textContent = Math.round(5000 * part);
				if (part < 1) requestAnimationFrame(step);
			});
		};
		const now = () => performance.now();
		const countAfter = delay => {
			const end = now() + delay;
			requestAnimationFrame(function wait() { now() < end ? requestAnimationFrame(wait) : countBy(now, 1000) });
		};`
	for _, test := range []struct{ name, script, want string }{
		{"by the time of frames", `countBy(now, 2000)`, "5000"},
		{"after a timer", `setTimeout(() => countBy(now, 1000), 1500)`, "5000"},
		{"by the date", `countBy(() => +new Date(), 4000)`, "5000"},
		{"across the horizon", `setTimeout(() => countBy(now, 3000), 4000)`, "5000"},
		{"with a delay that frames count", `countAfter(1500)`, "5000"},
		{"with such a delay, once the horizon has passed", `setTimeout(countAfter, 4500, 3000)`, "5000"},
		{"by an interval", `let n = 0; const ticks = setInterval(() => { shown.firstChild.data = n += 25; if (n === 5000) clearInterval(ticks) }, 20)`, "5000"},
		{"typed and erased for ever", `(async () => {
			const sleep = time => new Promise(done => setTimeout(done, time)), word = 'staircases';
			for (;;) {
				for (let n = 1; n <= word.length; n++) { shown.textContent = word.slice(0, n); await sleep(100) }
				await sleep(2500);
				for (let n = word.length; n--;) { shown.textContent = word.slice(0, n); await sleep(50) }
				await sleep(1500);
			}
		})()`, "staircases"},
		{"beside one without end", `add('<i id="clock">0</i>'); setInterval(() => clock.textContent = Date.now(), 10); countBy(now, 2000)`, "5000"},
	} {
		t.Run(test.name, func(t *testing.T) { mustRender(t, pool, newApp(page+test.script), ">"+test.want+"</b>") })
	}

	// It is never calm, and would type for longer than the waiter's patience.
	typist := newApp(`add(''); const words = 'word '.repeat(60) + 'end'; let n = 0;
		const ticks = setInterval(() => { root.firstChild.textContent += words[n++]; if (n === words.length) clearInterval(ticks) }, 25)`)
	typist.timeout = 20 * time.Second
	mustRender(t, pool, typist, "word end")

	// A clock has used up the horizon by the time the page is scrolled.
	a := newApp(page + `setInterval(() => shown.textContent = Date.now(), 10);
		onscroll = () => { onscroll = null; get('/data').then(data => setTimeout(add, 900, data)) }`)
	a.latency = 4 * calmTime // so the answer comes after the step of scrolling
	mustRender(t, pool, a, "<p>data")

	// A timer that is set during a clock's tick, or just after it, is no part of the clock.
	mustRender(t, pool, newApp(page+`let isAsked; onscroll = () => { onscroll = null; isAsked = true };
		setInterval(() => { shown.textContent = Date.now(); if (isAsked) setTimeout(add, 900, 'aside'); isAsked = false }, 100)`), "<p>aside")
}

func givesIntervalsALastTurn(t *testing.T, pool *Pool) {
	t.Helper()
	a := newApp(`add('Stock'); setTimeout(() => window.stock = 'four', 3000);
		const ticks = setInterval(() => { if (window.stock) { clearInterval(ticks); add(stock) } }, 500)`)
	mustRender(t, pool, a, "<p>four")
}

func keepsNotices(t *testing.T, pool *Pool) {
	t.Helper()
	const page = `document.head.innerHTML = '<style>.h { display: none }</style>';
		root.innerHTML = '<div id="notice"><b>Closed in August</b></div><p>Hours</p>';
		const later = act => setTimeout(act, 4000);`
	for _, test := range []struct {
		name, script string
		kept         bool
	}{
		{"removed", `later(() => notice.remove())`, true},
		{"emptied", `later(() => notice.innerHTML = '')`, true},
		{"faded out", `later(() => { notice.className = 'h'; setTimeout(() => notice.style.display = 'none', 300) })`, true},
		{"beside a clock", `later(() => notice.remove()); setInterval(() => root.lastChild.textContent = Date.now(), 1000)`, true},
		{"replaced", `later(() => { notice.remove(); add('Open again') })`, false},
		{"by frames", `const end = Date.now() + 3000; (function wait() { Date.now() < end ? requestAnimationFrame(wait) : notice.remove() })()`, true},
		{"before scrolling", `later(() => notice.remove()); onscroll = () => {}`, true},
		{"by scrolling", `later(() => {}); onscroll = () => { onscroll = null; notice.remove() }`, false},
		{"a splash screen", `setTimeout(() => notice.remove(), 1000)`, false},
		{"with a spinner", `notice.innerHTML += '<i class="spinner"></i>'; later(() => notice.remove())`, false},
		{"trailing off", `notice.innerHTML += '...'; later(() => notice.remove())`, false},
	} {
		html := string(mustRender(t, pool, newApp(page+test.script)).HTML)
		isInPlace := strings.Contains(html, `<div id="root"><div id="notice"><b>Closed in August</b></div><p>`)
		if isInPlace != test.kept || strings.Contains(html, "Closed") != test.kept {
			t.Errorf("%s: %s", test.name, html)
		}
	}

	const parts = `<div id="notice"><b>Closed</b> <i>today</i><br>Sorry</div><div id="second">Call us</div><p>Hours</p>`
	for _, script := range []string{`notice.remove(); second.remove()`, `notice.innerHTML = ''`} {
		mustRender(t, pool, newApp(page+`root.innerHTML = '`+parts+`'; later(() => { `+script+` })`), parts)
	}
}

func keepsAPageThatLeavesLater(t *testing.T, pool *Pool) {
	t.Helper()
	const page = `add('Thank you for downloading. '.repeat(10)); add('<b id="left">3</b>'); const leave = () => location = '/get?file=7';`
	for _, script := range []string{`setTimeout(leave, 3000)`, `setInterval(() => --left.textContent || leave(), 1000)`} {
		mustRender(t, pool, newApp(page+script), "Thank you", `<link rel="next" href="`+origin+`/get?file=7">`)
	}
	if got := mustRender(t, pool, newApp(page+`setTimeout(leave, 500)`)).Redirect; got != origin+"/get?file=7" {
		t.Errorf("redirect after a brief wait: %q", got)
	}
}

package browser

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func loadsWhatScrollingBrings(t *testing.T, pool *Pool) {
	t.Helper()
	const more = `let n = 0, busy = false, timer;
		const more = (into, last) => {
			if (busy || n === last) return;
			busy = true;
			get('/data?' + n).then(() => { into.insertAdjacentHTML('beforeend', '<p style="height: 1500px">part ' + ++n + '.</p>'); busy = false });
		};
		const watchFoot = (of, tell) => new IntersectionObserver(([seen]) => tell(seen.isIntersecting)).observe(of.appendChild(document.createElement('hr')));`
	for _, test := range []struct {
		name, script, want string
		cutShort           bool
	}{
		{"at the foot", `addEventListener('scroll', () => innerHeight + scrollY >= document.documentElement.scrollHeight && more(root, 4)); more(root)`, "part 4.", false},
		{"in a box, once it stands still", `root.style = 'height: 500px; overflow: auto'; more(root);
			root.onscroll = () => { clearTimeout(timer); timer = setTimeout(() => root.scrollTop + 600 > root.scrollHeight && more(root, 3), 300) }`, "part 3.", false},
		{"below the first screen", `more(root); onscroll = () => scrollY > 500 && more(root, 2)`, "part 2.", false},
		{"without end", `onscroll = () => more(root); more(root)`, "part 8.", true},
		{"with an observer", `watchFoot(document.body, inView => inView && more(root, 4))`, "part 4.", false},
		{"with an observer that acts on a change", `let was; watchFoot(document.body, inView => { if (inView && !was) more(root, 3); was = inView })`, "part 3.", false},
		{"with an observer far down", `root.style.paddingTop = '30000px'; add(''); watchFoot(document.body, inView => inView && more(root, 2))`, "part 2.", false},
		{"with an observer far down a box", `root.style = 'height: 3000px; overflow: auto'; root.innerHTML = '<p style="height: 30000px"></p><div id="list"></div>';
			watchFoot(root, inView => inView && more(list, 2))`, "part 2.", false},
		{"with an observer, without end", `watchFoot(document.body, inView => inView && more(root))`, "part 15.", true},
		{"on a long page that grows", `root.style.paddingTop = '30000px'; add('');
			onscroll = () => scrollY > 28000 + 1000 * n && more(root, 6)`, "part 6.", false},
		{"no redirect", `add('part 1.'); onscroll = () => location = '/next'`, "part 1.", false},
	} {
		if result := mustRender(t, pool, newApp(more+test.script), test.want); result.CutShort != test.cutShort {
			t.Errorf("%s: cut short is %t", test.name, result.CutShort)
		}
	}
}

func readsRecycledRows(t *testing.T, pool *Pool) {
	t.Helper()
	const (
		box = `root.innerHTML = '<p>Stock</p><div id="box" style="height: 500px; overflow: auto"><div id="list" style="height: 6000px; position: relative"></div></div>';
			const first = () => Math.floor(box.scrollTop / 100); box.addEventListener('scroll', () => draw());`
		rows = `const inView = count => [...Array(60).keys()].slice(first(), first() + count);
			const row = i => '<p style="position: absolute; margin: 0; height: 100px; top: ' + 100 * i + 'px">row ' + i + '.</p>';`
	)
	for name, script := range map[string]string{
		"made anew": box + rows + `const draw = () => list.innerHTML = inView(7).map(row).join('')`,
		"rewritten": box + rows + `list.innerHTML = inView(7).map(row).join('');
			const draw = () => inView(7).forEach(i => { const p = list.children[i % 7]; p.firstChild.data = 'row ' + i + '.'; p.style.top = 100 * i + 'px' })`,
		"in a table": box + rows + `const draw = () => list.innerHTML = '<table style="border-spacing: 0"><tbody><tr style="height: ' + 100 * first() + 'px"></tr>' +
			inView(7).map(i => '<tr style="height: 100px"><td>row ' + i + '.</td></tr>').join('')`,
		"fetched": box + rows + `const draw = () => get('/data?' + first()).then(() => list.innerHTML = inView(7).map(row).join(''))`,
		"in the page, beside a counter": `root.innerHTML = '<p id="counter"></p><div id="list" style="height: 6000px; position: relative"></div>';
			const first = () => Math.floor(scrollY / 100); onscroll = () => draw();` + rows +
			`const draw = () => { counter.textContent = 'from ' + first(); list.innerHTML = inView(42).map(row).join('') }`,
	} {
		result := mustRender(t, pool, newApp(script+"; draw()"))
		var want []string
		for i := range 60 {
			want = append(want, fmt.Sprintf("row %d.", i))
		}
		got := regexp.MustCompile(`row \d+\.`).FindAllString(string(result.HTML), -1)
		if fmt.Sprint(got) != fmt.Sprint(want) || result.CutShort {
			t.Errorf("%s: cut short is %t, with %q", name, result.CutShort, got)
		}
	}
}

func keepsWhatIsNoRow(t *testing.T, pool *Pool) {
	t.Helper()
	mustRender(t, pool, newApp(`root.style = 'height: 500px; overflow: auto; position: relative';
		root.innerHTML = 'Stock <div hidden>answer</div><hr style="height: 900px">';
		root.onscroll = () => {
			root.querySelectorAll('p').forEach(p => p.remove());
			for (let i = Math.floor(root.scrollTop / 100), end = Math.min(i + 6, 9); i < end; i++) {
				add('row ' + i + '.'); root.lastChild.style = 'position: absolute; margin: 0; height: 100px; top: ' + 100 * i + 'px';
			}
		}; root.onscroll()`), "Stock <div", ">answer<", "row 0.", "row 8.")
}

func takesNoPlaceholdersForRows(t *testing.T, pool *Pool) {
	t.Helper()
	const page = `for (let i = 0; i < 12; i++) root.insertAdjacentHTML('beforeend', '<h2 style="height: 900px">part ' + i + '.</h2><div class="lazy">Figure ' + i + ' is to come</div>');
		const figure = '<p style="height: 300px">figure</p>';
		const whenAbove = (line, fill) => onscroll = () => root.querySelectorAll('.lazy').forEach(e => {
			if (e.getBoundingClientRect().top < line) { e.className = ''; fill(e) }
		});`
	for name, script := range map[string]string{
		"filled":               `whenAbove(innerHeight, e => e.innerHTML = figure)`,
		"replaced out of view": `whenAbove(-100, e => e.outerHTML = figure)`,
		"replaced by no text":  `whenAbove(innerHeight, e => e.outerHTML = scrollY > 5000 && e.getBoundingClientRect().top > 0 ? '<canvas></canvas>' : figure)`,
	} {
		html := string(mustRender(t, pool, newApp(page+script)).HTML)
		if got := strings.Count(html, "<h2"); got != 12 {
			t.Errorf("%s: %d headings in %s", name, got, html)
		}
	}
}

func marksHiddenText(t *testing.T, pool *Pool) {
	t.Helper()
	long := strings.Repeat(" and so on", 8)
	a := newApp("document.head.innerHTML = '<style>.h { display: none } .v { visibility: hidden } .x { text-decoration: line-through }</style>'; root.innerHTML = `" + `
		<article><p><span>In stock</span> <span class=h>gone1</span> <span class=v>gone2</span> <button>Buy</button> <span class=x>struck1</span></p></article>
		<article><button>Buy</button><p class=h>gone3</p></article>
		<article><h1>Terms</h1><p>Now</p><p class=h>gone4` + long + `</p></article>
		<article><div><button>A</button><button>B</button></div><div>first</div><div class=h>kept1</div></article>
		<article><ul><li onclick="1">A</li></ul><div><div>first</div><div class=h>kept2` + long + ` <b class=h>gone5</b></div></div></article>
		<article><a href="#far">Details</a><h1>Other</h1><div id=far class=h>kept3</div></article>
		<article><h3>Delivery</h3><div class=h>kept4` + long + `</div><h3 style="cursor: pointer">Returns</h3><p class=h>kept5</p></article>
		<article><p>It begins <span class=h>kept6` + long + `</span></p><button>Read more</button></article>
		<article><section class=v>kept7` + long + `</section></article>
		<article><div class="carousel-item">First</div><div class="carousel-item h">kept8</div></article>
		<article><div><button>Parking</button><div class=h>kept9</div></div><div><button>Returns</button><div class=h>kept10</div></div></article>
		<article><h3><button>Parking</button></h3><p class=h>kept11</p><h3><button>Returns</button></h3><p>Open</p></article>
		<article><div><button>Buy</button><p class=h>gone6</p></div><div><button>Buy</button><p class=h>gone7</p></div></article>
		<article><div><button>Buy tea</button><p class=h>gone8</p></div><div><button>Buy jam</button><p class=h>gone8</p></div></article>
		<article><div class="branch">Leeds</div><div class="branch h">kept12` + long + `</div></article>
		<article><section>Home</section><section class=h>kept13` + long + `</section></article>
		<article><button class="collapsible">Hours</button><div class=h>kept14</div></article>
		<article><div class="note">Open</div><div class="note h">gone9</div></article>
		<article><div class="box wide">Open</div><div class="box h">gone10` + long + `</div></article>
		<article><div class="text">twice` + long + `</div><div class="text h">twice` + long + `</div></article>` + "`")
	html := string(mustRender(t, pool, a).HTML)
	found := regexp.MustCompile(`<([^<>]*)>(gone|kept|struck)\d`).FindAllStringSubmatch(html, -1)
	for _, match := range found {
		hidden, struck := strings.Contains(match[1], "display: none"), strings.Contains(match[1], "line-through")
		if hidden != (match[2] == "gone") || struck != (match[2] == "struck") {
			t.Errorf("got %s", match[0])
		}
	}
	if len(found) != 26 || !strings.Contains(html, `style="display: none;">twice`) {
		t.Errorf("%d elements in %s", len(found), html)
	}
}

func keepsColumnsInLine(t *testing.T, pool *Pool) {
	t.Helper()
	mustRender(t, pool, newApp(`add('Parts'); document.head.innerHTML = '<style>.h { display: none } .v { visibility: hidden }</style>';
		root.innerHTML += '<table><tr><td>Hinge<td class=h>H1<td class=v>3<tr><td>Latch<td class=h><td>5</table>'`),
		`<td class="h" style="display: none;">H1</td><td class="v">3`, `<td class="h" style="display: none;"></td>`)
	mustRender(t, pool, newApp(`document.head.innerHTML = '<style>.h { display: none }</style>';
		root.innerHTML = '<p><a href="#details">Hinge</a><table><tr><td><td class=h id=details>Brass</table>'`), `id="details">Brass`)
}

func readsWhatStyleSheetsShow(t *testing.T, pool *Pool) {
	t.Helper()
	mustRender(t, pool, newApp(`document.head.innerHTML = '<style>.s { display: flex !important }</style>';
		root.innerHTML = '<p class=s hidden>one</p><p class=s style="display: none">two</p><p hidden>three</p>'`),
		`<p class="s">one`, `<p class="s" style="">two`, `<p hidden="">three`)
}

func readsValuesOfControls(t *testing.T, pool *Pool) {
	t.Helper()
	result := mustRender(t, pool, newApp(`root.innerHTML = '<p><input id=host value=loading><input id=done type=checkbox>' +
			'<select id=size><option selected>S<option>L</select><input id=masked type=password><input id=bare autocomplete=current-password>';
		host.value = 'eu1'; done.checked = true; size.value = 'L'; masked.value = bare.value = 'secret'`),
		`value="eu1"`, `type="checkbox" checked="">`, `<option>S</option><option selected="">L`)
	if strings.Contains(string(result.HTML), "secret") {
		t.Errorf("a password is in %s", result.HTML)
	}
}

func TestALongPollIsKnownByItsShape(t *testing.T) {
	shape := func(page, url string) uint64 { return shapeOf(&Request{URL: origin + url}, origin+page) }
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"/poll?t=OxYz-Ab&since=17", "/poll?t=PqRs&since=18", true},
		{"/socket/481/x7f/xhr", "/socket/12/9ab/xhr", true},
		{"/api?op=poll", "/api?op=prices", false},
		{"/api/products/41", "/api/products/42", false},
	} {
		if same := shape("/product/41", test.a) == shape("/product/42", test.b); same != test.same {
			t.Errorf("%s and %s: the same is %t", test.a, test.b, same)
		}
	}
}

package browser

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed agent/*.js
var agentFiles embed.FS

// agentGlobals are taken before a page's scripts run, as those may replace them or declare a `var URL` of their own.
// The agent replaces the functions for timers itself, so the browser's get other names.
const agentGlobals = "CSSStyleSheet, Event, HTMLElement, HTMLHeadingElement, Map, Math, MessageChannel, MutationObserver, " +
	"NodeFilter, Number, Object, Promise, Reflect, Set, String, URL, URLSearchParams, WeakSet, " +
	"getComputedStyle, reportError, requestIdleCallback, " +
	"setTimeout: realSetTimeout, setInterval: realSetInterval, clearTimeout: realClearTimeout, " +
	"requestAnimationFrame: realRequestAnimationFrame, cancelAnimationFrame: realCancelAnimationFrame"

// agentScript returns what runs in each frame before the page's own scripts. It keeps the page
// from acting, and gives a waiter its functions. The files share one scope, and
// the head of each names the variables that it owns and others use.
func agentScript() string {
	return fmt.Sprintf(`(() => {
'use strict';
const {%s} = window;
%s
if (window !== top) return;
%s
Object.defineProperty(window, '__tiercel', {value: Object.freeze({probe, fireTimer, skipFrames, scrollOn, snapshot})});
})()`, agentGlobals, agentSource("restraints"),
		agentSource("clock", "changes", "timers", "animations", "skipping", "navigation", "listeners",
			"sightings", "scrolling", "rows", "styles", "notices", "snapshot"))
}

func agentSource(names ...string) string {
	var source strings.Builder
	for _, name := range names {
		file, _ := agentFiles.ReadFile("agent/" + name + ".js") // without it, no page could be rendered
		source.Write(file)
	}
	return source.String()
}

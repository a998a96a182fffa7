package chromium

import (
	"fmt"
	"os"
	"slices"
)

// MaxHeap is the most memory that the objects of a page's scripts can take.
const MaxHeap = 512 << 20

// Sandboxed reports whether browsers run in their sandbox. Chromium refuses to use it as root.
func Sandboxed() bool { return os.Geteuid() != 0 }

func flags(dataFolder, userAgent string) []string {
	// Interception does not see WebSockets, preconnects or WebRTC, so no name or address resolves.
	noNetwork := []string{
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp",
	}
	noExtras := []string{
		"--no-first-run", "--no-default-browser-check", "--no-startup-window", "--disable-background-networking",
		"--disable-component-update", "--disable-default-apps", "--disable-extensions", "--disable-sync",
		"--disable-component-extensions-with-background-pages", "--disable-breakpad", "--disable-crash-reporter",
		"--password-store=basic", "--use-mock-keychain", "--mute-audio", "--block-new-web-contents", "--deny-permission-prompts",
		"--disable-features=HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,Translate,MediaRouter,OptimizationHints," +
			"BackForwardCache,Prerender2,SpareRendererForSitePerProcess,PaintHolding,RenderDocument",
	}
	// Timers and animation frames must run although nobody looks at the page.
	foreground := []string{
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows",
	}
	all := slices.Concat(noNetwork, noExtras, foreground, []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + dataFolder, "--user-agent=" + userAgent,
		"--lang=en-US", "--disable-gpu", "--hide-scrollbars",
		"--disable-dev-shm-usage",         // containers have very little of it
		"--disable-site-isolation-trials", // a page's frames share its process, and so its limits
		fmt.Sprintf("--js-flags=--max-old-space-size=%d", MaxHeap>>20),
	})
	if !Sandboxed() {
		all = append(all, "--no-sandbox")
	}
	return all
}

package chromium

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

const howToInstall = "install Chromium, Chrome or Edge (on Debian: apt install chromium-headless-shell), or give its path as render.browser"

// Find returns the path of a browser: the named one, or else the first in the usual places.
func Find(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("render.browser: there is no program %q; %s", named, howToInstall)
		}
		return path, nil
	}
	for _, candidate := range usualPlaces() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("rendering needs a browser, and none was found; " + howToInstall)
}

// usualPlaces starts with the headless shells, which take a third of the full browser's CPU time.
func usualPlaces() []string {
	places := []string{
		"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "headless_shell",
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"microsoft-edge", "microsoft-edge-stable", "msedge",
	}
	switch runtime.GOOS {
	case "darwin":
		for _, root := range []string{"/", os.Getenv("HOME")} {
			for _, name := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
				places = append(places, filepath.Join(root, "Applications", name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			for _, program := range []string{
				`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`,
			} {
				places = append(places, os.Getenv(root)+`\`+program)
			}
		}
	default:
		places = append(places, "/snap/bin/chromium", "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge")
	}
	return places
}

// Package version reports which release of Tiercel is running.
package version

import (
	"runtime/debug"
	"strings"
)

const (
	module  = "github.com/tiercel-crawler/tiercel"
	unknown = "dev"
)

// String returns the version that the Go toolchain recorded, such as "1.2.0",
// or "dev" if it recorded none.
func String() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return unknown
	}
	return fromBuild(info)
}

// fromBuild also looks among the dependencies, since a program that embeds the
// crawler has a version of its own.
func fromBuild(info *debug.BuildInfo) string {
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if number, ok := strings.CutPrefix(m.Version, "v"); ok && m.Path == module {
			return number
		}
	}
	return unknown
}

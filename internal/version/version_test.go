package version

import (
	"runtime/debug"
	"testing"
)

func TestFromBuild(t *testing.T) {
	other := debug.Module{Path: "example.com/app", Version: "v9.0.0"}
	for _, test := range []struct {
		info debug.BuildInfo
		want string
	}{
		{debug.BuildInfo{Main: debug.Module{Path: module, Version: "v1.2.0"}}, "1.2.0"},
		{debug.BuildInfo{Main: debug.Module{Path: module, Version: "(devel)"}}, "dev"},
		{debug.BuildInfo{Main: other, Deps: []*debug.Module{{Path: module, Version: "v1.3.0"}}}, "1.3.0"},
		{debug.BuildInfo{Main: other}, "dev"},
	} {
		if got := fromBuild(&test.info); got != test.want {
			t.Errorf("%+v: got %q, want %q", test.info.Main, got, test.want)
		}
	}
}

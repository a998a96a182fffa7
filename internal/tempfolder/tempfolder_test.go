//go:build unix

package tempfolder

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
)

func TestANewFolderRemovesOnlyAbandonedOnes(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	inUse, err := New()
	expect.NoError(t, err)
	abandoned, err := New()
	expect.NoError(t, err)
	expect.NoError(t, abandoned.lock.Unlock()) // as the death of its owner does

	next, err := New()
	expect.NoError(t, err)
	expect.NoError(t, next.Remove())
	if left, _ := filepath.Glob(filepath.Join(os.TempDir(), "*")); len(left) != 1 || left[0] != inUse.root {
		t.Errorf("left are %q, want only %s", left, inUse.root)
	}
	expect.NoError(t, inUse.Remove())
}

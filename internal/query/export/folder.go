package export

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/atomicfile"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// signature opens each Markdown file, and is followed by its quoted URL.
const signature = "---\ngenerator: tiercel\nurl: "

// Tally counts what an export did to a folder.
type Tally struct {
	Written   int `json:"written"`
	Unchanged int `json:"unchanged"`
	Removed   int `json:"removed"`
}

// folder is the target of a Markdown export. It needs no list of earlier files,
// which a crash could leave wrong: a file is an export's if it has the signature
// and lies where its URL belongs. So even a user's copy of one is left alone.
type folder struct {
	root    string
	current map[string]bool // the URLs of this export
	tally   Tally
}

func openFolder(root string) (*folder, error) {
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("cannot write Markdown files into %s: it is not a folder", root)
	}
	return &folder{root: root, current: map[string]bool{}}, os.MkdirAll(root, 0o777)
}

// put writes a page's file, unless it is there already.
func (f *folder) put(address string, content []byte) error {
	f.current[address] = true
	path := filepath.Join(f.root, fileName(address))
	old, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	case err != nil:
		return err
	case bytes.Equal(old, content):
		f.tally.Unchanged++
		return nil
	case len(old) > 0 && signedURL(bytes.NewReader(old)) != address: // a power cut can leave an empty one
		return fmt.Errorf("%s is in the way, and no export wrote it; move it and export again", path)
	}
	f.tally.Written++
	return atomicfile.Replace(path, func(draft string) error { return os.WriteFile(draft, content, 0o666) })
}

// sweep removes the files of earlier exports that this one did not write, and
// the folders that this leaves empty. Those of sites that this crawl has not
// fetched stay, since another crawl may share the folder.
func (f *folder) sweep(ctx context.Context, fetchedSites map[string]bool) error {
	return fs.WalkDir(os.DirFS(f.root), ".", func(name string, entry fs.DirEntry, unreadable error) error {
		switch {
		case unreadable != nil, entry.IsDir() && strings.Count(name, "/") > maxFolders:
			return fs.SkipDir // no export wrote there
		case entry.Type().IsRegular() && strings.HasSuffix(name, ".md") && f.isLeftOver(filepath.FromSlash(name), fetchedSites):
			return f.remove(filepath.FromSlash(name))
		case atomicfile.IsAbandoned(entry):
			_ = os.RemoveAll(filepath.Join(f.root, filepath.FromSlash(name))) // one that stays does no harm to this export
		}
		return ctx.Err()
	})
}

func (f *folder) isLeftOver(name string, fetchedSites map[string]bool) bool {
	file, err := os.Open(filepath.Join(f.root, name))
	if err != nil {
		return false
	}
	defer file.Close()
	address := signedURL(file)
	isOurs := address != "" && fileName(address) == name && fetchedSites[weburl.Site(address)]
	return isOurs && !f.current[address]
}

func (f *folder) remove(name string) error {
	if err := os.Remove(filepath.Join(f.root, name)); err != nil {
		return err
	}
	f.tally.Removed++
	for dir := filepath.Dir(name); dir != "." && os.Remove(filepath.Join(f.root, dir)) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

// signedURL returns the URL in a file's signature, or "". Git may have changed its line breaks.
func signedURL(file io.Reader) string {
	var head []string
	for lines := bufio.NewScanner(file); len(head) <= strings.Count(signature, "\n") && lines.Scan(); {
		head = append(head, lines.Text())
	}
	quoted, signed := strings.CutPrefix(strings.Join(head, "\n"), signature)
	address, err := strconv.Unquote(quoted)
	if !signed || err != nil {
		return ""
	}
	if normal, err := weburl.NewNormalizer(nil).WithRoutes().Parse(address); err != nil || normal != address {
		return ""
	}
	return address
}

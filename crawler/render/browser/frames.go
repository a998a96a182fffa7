package browser

import (
	"encoding/json"
	"slices"

	"github.com/tiercel-crawler/tiercel/crawler/render/cdp"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// frames knows whose scripts can run in each frame of a page. The headers of a
// request do not tell, as a script can have Origin and Referer left out.
type frames struct {
	byID map[string]*frame
	all  []string // the origins of all frames
}

type frame struct {
	parent string
	// origins has each that it has asked a document of, since a script may outlive its frame's next request.
	origins []string
}

// top is the parent of a page's own frame.
const top = "top"

func newFrames(pageID, url string) *frames {
	f := &frames{byID: map[string]*frame{pageID: {parent: top}}}
	f.navigate(pageID, url)
	return f
}

func (f *frames) get(id string) *frame {
	if f.byID[id] == nil {
		f.byID[id] = &frame{}
	}
	return f.byID[id]
}

// attach takes the event Page.frameAttached, which may come after the frame's first request.
func (f *frames) attach(event cdp.Event) {
	var params struct{ FrameID, ParentFrameID string }
	if json.Unmarshal(event.Params, &params) == nil {
		f.get(params.FrameID).parent = params.ParentFrameID
	}
}

func (f *frames) navigate(id, url string) {
	add := func(origins *[]string) {
		if !slices.Contains(*origins, weburl.Origin(url)) {
			*origins = append(*origins, weburl.Origin(url))
		}
	}
	add(&f.get(id).origins)
	add(&f.all)
}

// around returns the origins of a frame and of those that hold it. If it is not
// known where a request came from, any frame may have made it.
func (f *frames) around(id string) (origins []string) {
	for id != top {
		known, ok := f.byID[id]
		if !ok {
			return slices.Clone(f.all)
		}
		origins, id = append(origins, known.origins...), known.parent
	}
	return origins
}

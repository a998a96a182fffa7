package browser

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/tiercel-crawler/tiercel/crawler/render/cdp"
)

// maxReloads is how often a page may load itself again, as some do once they have set a cookie.
const maxReloads = 2

// blankImage is a transparent GIF of one pixel. It stands for every image,
// because scripts swap one that fails for a placeholder, and its address is lost.
const blankImage = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\x00\x00\x00!\xf9\x04\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

// pausedRequest is the event Fetch.requestPaused.
type pausedRequest struct {
	RequestID    string
	NetworkID    string // its id in the events of the Network domain
	FrameID      string
	ResourceType string
	Request      struct {
		URL             string
		Method          string
		Headers         map[string]string
		PostDataEntries []struct{ Bytes []byte }
	}
}

// interceptor answers the requests of a tab, within the limits of one page.
type interceptor struct {
	tab *tab

	// Only intercept uses these, and it is called for one event at a time.
	frames   *frames
	address  string // of the page, as the browser spells it
	reloads  int
	requests int

	bytes atomic.Int64
}

// intercept decides what becomes of a request. It does not block.
func (in *interceptor) intercept(ctx context.Context, paused *pausedRequest) {
	t := in.tab
	reply := func(response *Response) { t.jobs.Go(func() { in.reply(ctx, paused, response) }) }
	isPage := paused.ResourceType == "Document" && paused.FrameID == t.target
	request, wanted := requestOf(paused)
	request.Initiators = in.frames.around(paused.FrameID)
	if request.Kind == Frame && !isPage {
		in.frames.navigate(paused.FrameID, request.URL)
	}
	mayReload := paused.Request.URL == in.address && in.reloads < maxReloads
	switch {
	case isPage && in.address == "":
		in.address = paused.Request.URL
		reply(&t.page.Response)
	case paused.ResourceType == "Image":
		reply(&Response{
			Status: http.StatusOK, Header: http.Header{"Content-Type": {"image/gif"}, "Access-Control-Allow-Origin": {"*"}}, Body: []byte(blankImage),
		})
	case !wanted, isPage && !mayReload:
		reply(nil)
	case isPage:
		in.reloads++
		t.jobs.Go(func() { in.reload(ctx, paused, request) })
	default:
		in.requests++
		refusal := in.refusal(request)
		loading, finish := t.traffic.begin(ctx, paused.NetworkID, request)
		t.jobs.Go(func() {
			response, err := in.load(loading, request, refusal)
			in.reply(ctx, paused, response)
			finish(response, err)
		})
	}
}

// requestOf reports false for what adds nothing to a page's text, or submits a form.
func requestOf(paused *pausedRequest) (request *Request, wanted bool) {
	request = &Request{Method: paused.Request.Method, URL: paused.Request.URL, Header: http.Header{}}
	for name, value := range paused.Request.Headers {
		request.Header.Set(name, value)
	}
	for _, entry := range paused.Request.PostDataEntries {
		request.Body = append(request.Body, entry.Bytes...)
	}
	isPrefetch := request.Header.Get("Sec-Purpose") != ""
	wanted = strings.HasPrefix(request.URL, "http") && !isPrefetch
	switch paused.ResourceType {
	case "XHR", "Fetch", "Preflight", "EventSource":
		request.Kind = Data
	case "Script":
		request.Kind = Script
	case "Other": // a worker's script, or an icon
		request.Kind, wanted = Script, wanted && !strings.HasPrefix(request.Header.Get("Accept"), "image/")
	case "Stylesheet":
		request.Kind = Style
	case "Document":
		request.Kind, wanted = Frame, wanted && request.Method == http.MethodGet
	default:
		wanted = false
	}
	return request, wanted
}

// refusal returns why a request is not sent although the page may need it, or nil.
func (in *interceptor) refusal(request *Request) error {
	switch {
	case in.requests > MaxRequests:
		return fmt.Errorf("the page makes over %d requests", MaxRequests)
	case request.Method == http.MethodGet && request.Header.Get("Accept") == "text/event-stream":
		return errors.New("event streams are not supported")
	}
	return nil
}

func (in *interceptor) load(ctx context.Context, request *Request, refusal error) (*Response, error) {
	if refusal != nil {
		return nil, refusal
	}
	if err := in.spend(request.Body); err != nil {
		return nil, err
	}
	response, err := in.tab.page.Load(ctx, request)
	if err == nil {
		err = in.spend(response.Body)
	}
	if err != nil {
		return nil, err
	}
	return response, nil
}

func (in *interceptor) spend(body []byte) error {
	if in.bytes.Add(int64(len(body))) > MaxBytes {
		return ErrTooManyBytes
	}
	return nil
}

// reload fetches the page itself again. Anything but a success ends the rendering.
func (in *interceptor) reload(ctx context.Context, paused *pausedRequest, request *Request) {
	response, err := in.load(ctx, request, nil)
	switch {
	case err != nil:
		in.tab.abort(fmt.Errorf("it loads itself again, which fails: %w", err))
	case response.Status/100 == 3 && response.Header.Get("Location") != "":
		in.tab.abort(redirectError(response.Header.Get("Location")))
	case response.Status != http.StatusOK:
		in.tab.abort(errors.New("it loads itself again, which fails: " + response.Reason))
	default:
		in.reply(ctx, paused, response)
	}
}

// reply hands the browser a response, or fails the request if there is none.
func (in *interceptor) reply(ctx context.Context, paused *pausedRequest, response *Response) {
	browser := in.tab.browser
	if response != nil && browser.Call(ctx, "", "Fetch.fulfillRequest", cdp.Params{
		"requestId": paused.RequestID, "responseCode": response.Status, "responsePhrase": statusPhrase(response.Status),
		"responseHeaders": headerEntries(response.Header), "body": base64.StdEncoding.EncodeToString(response.Body),
	}, nil) == nil {
		return
	}
	// Unlike other errors, this one leaves a frame as it is. The call fails if the page has dropped the request.
	_ = browser.Call(ctx, "", "Fetch.failRequest", cdp.Params{"requestId": paused.RequestID, "errorReason": "Aborted"}, nil)
}

// statusPhrase is never empty, as the browser refuses a status that it does not know without one.
func statusPhrase(status int) string {
	return cmp.Or(http.StatusText(status), "Unknown")
}

func headerEntries(header http.Header) []cdp.Params {
	entries := []cdp.Params{}
	for name, values := range header {
		switch name {
		case "Content-Encoding", "Content-Length", "Transfer-Encoding": // the body is decoded
		case "Content-Disposition", "Refresh": // the page is to be shown, and to stay
		default:
			for _, value := range values {
				entries = append(entries, cdp.Params{"name": name, "value": value})
			}
		}
	}
	return entries
}

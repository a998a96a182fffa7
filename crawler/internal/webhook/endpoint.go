// Package webhook delivers a crawl's changes and events to receivers, in order and at
// least once: signed as the Standard Webhooks specification says, or as a chat's messages.
package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/version"
	"github.com/tiercel-crawler/tiercel/internal/visit/httpheader"
)

const (
	requestTimeout = 15 * time.Second
	// maxAnswer is how much of an answer is read, so that its connection can be used again.
	maxAnswer = 64 << 10
)

// Endpoint is a receiver with its secret.
type Endpoint struct {
	url    string // with its variables filled in, so it must not be shown
	format config.WebhookFormat
	signer *standardwebhooks.Webhook // nil for a chat without a secret
	client *http.Client
}

// NewEndpoint reads a webhook's secrets from the environment. Its errors never repeat one.
func NewEndpoint(hook config.Webhook, lookupEnv func(string) (string, bool), transport http.RoundTripper) (*Endpoint, error) {
	var missing error
	variable := func(name string) string {
		value, _ := lookupEnv(name)
		value = strings.TrimSpace(value)
		if value == "" {
			missing = fmt.Errorf("notify.webhooks: the environment variable %s is not set, or is empty", name)
		}
		return value
	}
	address, secret := hook.Address(variable), ""
	if hook.SecretEnv != "" {
		secret = variable(hook.SecretEnv)
	}
	if missing != nil {
		return nil, missing
	}
	if !config.IsWebhookURL(address) {
		return nil, fmt.Errorf("notify.webhooks: %s does not stand for an http or https URL", hook.Name())
	}
	endpoint := &Endpoint{url: address, format: hook.Format, client: &http.Client{
		Transport: transport, Timeout: requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if secret == "" {
		return endpoint, nil
	}
	var err error
	if endpoint.signer, err = standardwebhooks.NewWebhook(secret); err != nil {
		return nil, fmt.Errorf("notify.webhooks: the secret in %s is not in base64, with or without whsec_ before it; "+
			"`openssl rand -base64 32` makes one", hook.SecretEnv)
	}
	return endpoint, nil
}

// A failure is an attempt that the receiver did not accept.
type failure struct {
	problem    string
	retryAfter time.Duration // how long it asked to be left alone
	isRefusal  bool          // it blames the entry, and may well take the next
}

// post makes one attempt, and returns nil if that is accepted.
func (e *Endpoint) post(ctx context.Context, event Event) *failure {
	request, err := e.request(ctx, event)
	if err != nil {
		return &failure{problem: err.Error()}
	}
	answer, err := e.client.Do(request)
	if os.IsTimeout(err) {
		return &failure{problem: fmt.Sprint("no answer within ", requestTimeout)}
	}
	if err != nil {
		return &failure{problem: errors.Unwrap(err).Error()} // the outer error names the URL, which may be a secret
	}
	defer answer.Body.Close()
	_, _ = io.CopyN(io.Discard, answer.Body, maxAnswer)

	problem := strings.TrimSpace(fmt.Sprint("it answered ", answer.StatusCode, " ", http.StatusText(answer.StatusCode)))
	switch answer.StatusCode / 100 {
	case 2:
		return nil
	case 3:
		return &failure{problem: problem + ", and redirects are not followed"}
	}
	retryAfter, _ := httpheader.RetryAfter(answer.Header, time.Now())
	refusals := []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}
	return &failure{problem, retryAfter, slices.Contains(refusals, answer.StatusCode)}
}

// request signs with the time of the attempt, since receivers refuse old signatures.
func (e *Endpoint) request(ctx context.Context, event Event) (*http.Request, error) {
	body, err := event.body(e.format)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"tiercel/" + version.String()}}
	if e.format == config.FormatDiscord {
		askToConfirm(request.URL)
	}
	if e.signer == nil {
		return request, nil
	}
	id, now := event.messageID(), time.Now()
	signature, err := e.signer.Sign(id, now, body)
	// The names stay in lower case, as the specification has them, for receivers that compare them exactly.
	request.Header[standardwebhooks.HeaderWebhookID] = []string{id}
	request.Header[standardwebhooks.HeaderWebhookTimestamp] = []string{strconv.FormatInt(now.Unix(), 10)}
	request.Header[standardwebhooks.HeaderWebhookSignature] = []string{signature}
	return request, err
}

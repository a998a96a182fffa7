// Package webhook delivers the entries of the change log to receivers: in
// order, at least once, and signed as the Standard Webhooks specification says.
package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/tiercel-crawler/tiercel/internal/config"
	"github.com/tiercel-crawler/tiercel/internal/version"
)

const (
	requestTimeout = 15 * time.Second
	// maxAnswer is how much of an answer is read, so that its connection can be used again.
	maxAnswer = 64 << 10
)

// Endpoint is a receiver with its secret.
type Endpoint struct {
	url    string // with its variables filled in, so it must not be shown
	signer *standardwebhooks.Webhook
	client *http.Client
}

// NewEndpoint reads a webhook's secrets from the environment. Its errors never repeat one.
func NewEndpoint(hook config.Webhook, lookupEnv func(string) (string, bool), transport http.RoundTripper) (*Endpoint, error) {
	var missing error
	variable := func(name string) string {
		value, _ := lookupEnv(name)
		if value = strings.TrimSpace(value); value == "" {
			missing = fmt.Errorf("notify.webhooks: the environment variable %s is not set, or is empty", name)
		}
		return value
	}
	address, secret := hook.Address(variable), variable(hook.SecretEnv)
	if missing != nil {
		return nil, missing
	}
	if !config.IsWebhookURL(address) {
		return nil, fmt.Errorf("notify.webhooks: %s does not stand for an http or https URL", hook.Name())
	}
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, fmt.Errorf("notify.webhooks: the secret in %s is not in base64, with or without whsec_ before it; "+
			"`openssl rand -base64 32` makes one", hook.SecretEnv)
	}
	return &Endpoint{url: address, signer: signer, client: &http.Client{
		Transport: transport, Timeout: requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// post makes one attempt. After a failure, it also returns how long the receiver asked to be left alone.
func (e *Endpoint) post(ctx context.Context, event Event) (retryAfter time.Duration, err error) {
	request, err := e.request(ctx, event)
	if err != nil {
		return 0, err
	}
	answer, err := e.client.Do(request)
	if os.IsTimeout(err) {
		return 0, fmt.Errorf("no answer within %s", requestTimeout)
	}
	if err != nil {
		return 0, errors.Unwrap(err) // the outer error names the URL, which may be a secret
	}
	defer answer.Body.Close()
	_, _ = io.CopyN(io.Discard, answer.Body, maxAnswer)

	status := strings.TrimSpace(fmt.Sprint(answer.StatusCode, " ", http.StatusText(answer.StatusCode)))
	switch answer.StatusCode / 100 {
	case 2:
		return 0, nil
	case 3:
		return 0, fmt.Errorf("it answered %s, and redirects are not followed", status)
	}
	seconds, _ := strconv.ParseInt(answer.Header.Get("Retry-After"), 10, 32)
	return time.Duration(seconds) * time.Second, fmt.Errorf("it answered %s", status)
}

// request signs with the time of the attempt, since receivers refuse old signatures.
func (e *Endpoint) request(ctx context.Context, event Event) (*http.Request, error) {
	body, err := event.body()
	if err != nil {
		return nil, err
	}
	id, now := event.messageID(), time.Now()
	signature, err := e.signer.Sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	// The names stay in lower case, as the specification has them, for receivers that compare them exactly.
	request.Header = http.Header{
		"Content-Type":                          {"application/json"},
		"User-Agent":                            {"tiercel/" + version.String()},
		standardwebhooks.HeaderWebhookID:        {id},
		standardwebhooks.HeaderWebhookTimestamp: {strconv.FormatInt(now.Unix(), 10)},
		standardwebhooks.HeaderWebhookSignature: {signature},
	}
	return request, nil
}

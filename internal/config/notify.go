package config

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Notify says who is told of changes.
type Notify struct {
	Webhooks []Webhook
}

// Webhook is a receiver of the change log's entries.
type Webhook struct {
	// URL identifies the webhook from one crawl to the next. It may hold ${VARIABLES}.
	URL       string
	SecretEnv string
	Match     *regexp.Regexp // nil for all documents
}

const webhookExample = "{url: https://example.com/hook, secret_env: HOOK_SECRET}"

func (n *Notify) settings() []setting {
	return []setting{
		{"notify.webhooks", live, records(&n.Webhooks, webhookExample, (*Webhook).members, n.checkWebhook), "Where each change is posted: [{url, secret_env, match}]. " +
			"secret_env names the environment variable with the key that signs. A url that is secret can be written as ${VARIABLE}."},
	}
}

// Wants reports whether the webhook is told of the document at a URL.
func (w Webhook) Wants(url string) bool { return w.Match == nil || w.Match.MatchString(url) }

// Address returns the URL with each ${VARIABLE} replaced by its value.
func (w Webhook) Address(value func(name string) string) string {
	return regexp.MustCompile(`\$\{`+variableName+`\}`).ReplaceAllStringFunc(w.URL, func(reference string) string {
		return value(strings.Trim(reference, "${}"))
	})
}

// IsWebhookURL reports whether a webhook can be posted to an address.
func IsWebhookURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// checkWebhook checks a webhook that is about to be added to n.Webhooks.
func (n *Notify) checkWebhook(w Webhook) error {
	if strings.HasPrefix(w.SecretEnv, "whsec_") {
		return errors.New("secret_env takes the name of an environment variable, not the secret itself")
	}
	if slices.ContainsFunc(n.Webhooks, func(other Webhook) bool { return other.URL == w.URL }) {
		return fmt.Errorf("%s is listed twice; list it once, and join its patterns with |", w.URL)
	}
	return nil
}

func (w *Webhook) members() []member {
	return []member{
		required("url", bind(&w.URL, secretText(parseWebhookURL))),
		required("secret_env", bind(&w.SecretEnv, environmentVariable())),
		optional("match", bind(&w.Match, optionalPattern())),
	}
}

// optionalPattern is pattern for a member that is nil when it is left out.
func optionalPattern() codec[*regexp.Regexp] {
	return codec[*regexp.Regexp]{pattern().decode, func(match *regexp.Regexp) *yaml.Node {
		if match == nil {
			return literal("")
		}
		return pattern().encode(match)
	}}
}

// parseWebhookURL refuses a password, since settings are printed and stored.
func parseWebhookURL(text string) (string, error) {
	if strings.HasPrefix(text, "${") {
		return text, nil // it is checked once its value is known
	}
	const placeholder = "0" // valid in any part of a URL
	address := Webhook{URL: text}.Address(func(string) string { return placeholder })
	if !IsWebhookURL(address) {
		return "", errors.New("expected a URL such as https://example.com/hook, or ${VARIABLE}")
	}
	u, _ := url.Parse(address)
	if password, ok := u.User.Password(); ok && (password != placeholder || !strings.Contains(text, "}@")) {
		return "", errors.New("keep the password in an environment variable, and write https://user:${HOOK_PASSWORD}@host/")
	}
	return text, nil
}

package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tiercel-crawler/tiercel/internal/event"
)

// Notify says who is told of changes.
type Notify struct {
	Webhooks []Webhook
}

// Webhook is a receiver of changes and other events.
type Webhook struct {
	// URL may hold ${VARIABLES}. It may be a secret, so only Name is shown or stored.
	URL       string
	SecretEnv string
	Match     *regexp.Regexp // nil for all URLs
	Events    []string       // patterns of event.Type; none for all
	Format    WebhookFormat
}

// WebhookFormat is the shape of what a webhook is sent.
type WebhookFormat uint8

// The formats.
const (
	FormatStandard WebhookFormat = iota
	FormatSlack                  // also Mattermost's
	FormatDiscord
)

func (f WebhookFormat) String() string { return [...]string{"standard", "slack", "discord"}[f] }

const webhookExample = "{url: https://example.com/hook, secret_env: HOOK_SECRET}"

func (n *Notify) settings() []setting {
	return []setting{
		{"notify.webhooks", live, records(&n.Webhooks, webhookExample, (*Webhook).members, n.checkWebhook), "Where changes and alerts are posted: [{url, secret_env, match, events, format}]. " +
			"format is standard, slack (also for Mattermost) or discord. events lists types such as document.changed or site.*; by default all. " +
			"secret_env names the environment variable with the key that signs, which a chat does not need. A url is never stored or shown whole, and can be written as ${VARIABLE}."},
	}
}

// IsChat reports whether people read what the webhook is sent.
func (w Webhook) IsChat() bool { return w.Format != FormatStandard }

// Pattern returns Match as text. The empty one matches all.
func (w Webhook) Pattern() string {
	if w.Match == nil {
		return ""
	}
	return w.Match.String()
}

// Name identifies the webhook from one crawl to the next without giving its address
// away: it is the origin and a hash. A URL that has only variables after its origin is its own name.
func (w Webhook) Name() string {
	const variable = `\$\{` + variableName + `\}`
	parts := regexp.MustCompile(`(?s)^(?:(` + variable + `)|([^:]*://)(?:[^/?#]*@)?([^/?#]*))?(.*)$`).FindStringSubmatch(w.URL)
	origin, rest := parts[1]+parts[2]+parts[3], parts[4]
	hasUser := origin+rest != w.URL
	if !hasUser && regexp.MustCompile(`^(/|`+variable+`)*$`).MatchString(rest) {
		return w.URL
	}
	sum := sha256.Sum256([]byte(w.URL))
	return fmt.Sprintf("%s%s%x", origin, hiddenPart, sum[:6])
}

// hiddenPart stands in a webhook's name between its origin and its hash.
const hiddenPart = "/...#"

// Address returns the URL with each ${VARIABLE} replaced by its value.
func (w Webhook) Address(value func(name string) string) string {
	return regexp.MustCompile(`\$\{`+variableName+`\}`).ReplaceAllStringFunc(w.URL, func(reference string) string {
		return value(strings.Trim(reference, "${}"))
	})
}

// IsWebhookURL reports whether a webhook can be posted to an address.
func IsWebhookURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && slices.Contains([]string{"http", "https"}, u.Scheme) && u.Hostname() != ""
}

// checkWebhook checks a webhook that is about to be added to n.Webhooks.
func (n *Notify) checkWebhook(w Webhook) error {
	if w.SecretEnv == "" && !w.IsChat() {
		return errors.New("a webhook needs a secret_env to sign with, unless it has format: slack or format: discord")
	}
	if strings.HasPrefix(w.SecretEnv, "whsec_") {
		return errors.New("secret_env takes the name of an environment variable, not the secret itself")
	}
	if slices.ContainsFunc(n.Webhooks, func(other Webhook) bool { return other.URL == w.URL }) {
		return fmt.Errorf("%s is listed twice; list it once, and join its patterns with |", w.Name())
	}
	return nil
}

func (w *Webhook) members() []member {
	return []member{
		required("url", bind(&w.URL, webhookURL())),
		optional("secret_env", bind(&w.SecretEnv, environmentVariable())),
		optional("match", bind(&w.Match, optionalPattern())),
		optional("events", words(&w.Events, eventPattern())),
		optional("format", bind(&w.Format, oneOf(FormatStandard, FormatSlack, FormatDiscord))),
	}
}

// eventPattern refuses what matches no event, since a misspelt name would cost its alerts in silence.
func eventPattern() codec[string] {
	return checkedText(func(text string) (string, error) {
		if !slices.ContainsFunc(event.Types(), func(t event.Type) bool { return t.Matches(text) }) {
			return "", fmt.Errorf("expected a pattern such as site.*, or one of %s", event.Types())
		}
		return text, nil
	})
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

// webhookURL prints an address as its name.
func webhookURL() codec[string] {
	return codec[string]{decodeScalar(parseWebhookURL), func(address string) *yaml.Node { return literal(Webhook{URL: address}.Name()) }}
}

// parseWebhookURL refuses a password, since config files get passed around.
func parseWebhookURL(text string) (string, error) {
	if strings.Contains(text, hiddenPart) {
		return "", errors.New("this is how a webhook is shown, with its secret part left out; give its whole address")
	}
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

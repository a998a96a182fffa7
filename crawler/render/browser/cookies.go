package browser

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tiercel-crawler/tiercel/crawler/render/cdp"
	"github.com/tiercel-crawler/tiercel/internal/cookie"
)

// browserCookie is a cookie as the protocol has it.
type browserCookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"` // with a dot before it, also its subdomains
	Path     string  `json:"path"`
	Expires  float64 `json:"expires,omitzero"` // in Unix seconds, if above zero
	Secure   bool    `json:"secure"`
	HTTPOnly bool    `json:"httpOnly"`
	SameSite string  `json:"sameSite,omitzero"`
}

func sameSiteNames() map[http.SameSite]string {
	return map[http.SameSite]string{http.SameSiteStrictMode: "Strict", http.SameSiteLaxMode: "Lax", http.SameSiteNoneMode: "None"}
}

func toBrowser(c cookie.Cookie) browserCookie {
	b := browserCookie{
		Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: sameSiteNames()[c.SameSite],
	}
	if strings.Contains(c.Domain, ":") {
		b.Domain = "[" + c.Domain + "]"
	}
	if c.Subdomains {
		b.Domain = "." + b.Domain
	}
	if !c.Expires.IsZero() {
		b.Expires = float64(c.Expires.Unix())
	}
	return b
}

func fromBrowser(b browserCookie) cookie.Cookie {
	c := cookie.Cookie{Name: b.Name, Value: b.Value, Path: b.Path, Secure: b.Secure, HTTPOnly: b.HTTPOnly}
	c.Domain, c.Subdomains = strings.CutPrefix(strings.Trim(b.Domain, "[]"), ".")
	for mode, name := range sameSiteNames() {
		if name == b.SameSite {
			c.SameSite = mode
		}
	}
	if b.Expires > 0 {
		c.Expires = time.Unix(int64(b.Expires), 0)
	}
	return c
}

// setCookies sets them one by one, as the browser refuses a whole list if one breaks its rules.
func (t *tab) setCookies(ctx context.Context) error {
	for _, c := range t.page.Cookies {
		params := cdp.Params{"browserContextId": t.browserContext, "cookies": []browserCookie{toBrowser(c)}}
		err := t.browser.Call(ctx, "", "Storage.setCookies", params, nil)
		if err != nil && !isRefusal(err) {
			return err
		}
	}
	return nil
}

// newCookies returns those that the page did not start with.
func (t *tab) newCookies(ctx context.Context) (cookies []cookie.Cookie, err error) {
	var held struct{ Cookies []browserCookie }
	err = t.browser.Call(ctx, "", "Storage.getCookies", cdp.Params{"browserContextId": t.browserContext}, &held)
	for _, b := range held.Cookies {
		c := fromBrowser(b)
		isOld := slices.ContainsFunc(t.page.Cookies, func(old cookie.Cookie) bool { return c.Replaces(old) && c.Value == old.Value })
		if !isOld {
			cookies = append(cookies, c)
		}
	}
	return cookies, err
}

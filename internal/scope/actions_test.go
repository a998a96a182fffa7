package scope

import (
	"strings"
	"testing"
)

func TestActionOf(t *testing.T) {
	for want, uris := range map[string]string{
		signsOut: `/logout /users/sign_out /account/Log-Off.aspx /my-account/customer-logout/ /ucp.php?mode=logout&sid=1 /?logout=1`,
		edits:    `/posts/12/edit /node/12/delete /w/index.php?title=A&action=edit&redlink=1 /wiki/A?veaction=edit /doku.php?id=a&do=edit`,
		replies:  `/post/?replytocom=5 /comment/reply/node/12 /posting.php?mode=quote&p=1 /t/12/reply /forum?action=reply&t=1`,
		shops:    `/shop/?add-to-cart=7 /cart/add?id=7 /checkout/cart/add/product/7/ /add-to-cart/7 /?action=add_to_cart`,
		shares:   `/post/?share=facebook`,
		manages:  `/wp-login.php?redirect_to=x /wp-admin/`,
		wikiTool: `/index.php?title=A&action=history /index.php?title=A&oldid=3 /wiki/Special:WhatLinksHere/A /wiki/A?action=info
			/index.php?title=Special%3AUserLogin /wiki/Sp%C3%A9cial:Recherche /doku.php?id=a&do=revisions`,
		showsAPage: `/ /history /about/history /edit /the-edit/ /how-to-logout /docs/auth/logout /reference/logout.html /logout/faq
			/2024/05/edit /docs/3/edit /posts/add-to-cart /cart /login /wiki/Logout /wiki/Special_relativity /wiki/Talk:A
			/wiki/Special:MyLanguage/A /index.php?title=A /index.php?action=history /?action=quote /?action=view&id=1 /?diff=1 /?share=price`,
	} {
		for uri := range strings.FieldsSeq(uris) {
			if got := actionOf("https://a.test" + uri); got != want {
				t.Errorf("%s: got %q, want %q", uri, got, want)
			}
		}
	}
}

func TestIsCommentFeed(t *testing.T) {
	for _, test := range []struct {
		uri, title string
		want       bool
	}{
		{"/post/feed/", "Site » A post Comments Feed", true},
		{"/post/feed/", "Seite » Kommentar-Feed zu Falken", true},
		{"/comments/feed/", "", true},
		{"/?feed=rss2&p=12", "", true},
		{"/feeds/12/comments/default", "", true},
		{"/feed/", "No Comments Please » Feed", false},
		{"/category/commentary/feed/", "Site » Commentary Category Feed", false},
		{"/?feed=rss2", "", false},
	} {
		if got := IsCommentFeed("https://a.test"+test.uri, test.title); got != test.want {
			t.Errorf("%s, %q: got %v", test.uri, test.title, got)
		}
	}
}

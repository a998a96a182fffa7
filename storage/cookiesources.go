package storage

// CookieSeeds returns the first seeds of a host that set cookies.
func (c *ReadConn) CookieSeeds(host int64, limit int) ([]string, error) {
	return c.reader.CookieSeeds(host, limit)
}

// CookieRedirects returns in order the redirects on a page's host by which the crawl found it, if any of them sets cookies.
func (c *ReadConn) CookieRedirects(page int64) ([]string, error) {
	return c.reader.CookieRedirects(page)
}

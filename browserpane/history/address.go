package history

import "net/url"

// Address is the request's URL, parsed. It is empty if the URL is not one.
func (r Request) Address() *url.URL {
	address, err := url.Parse(r.URL)
	if err != nil {
		return new(url.URL)
	}
	return address
}

// Label reads "POST /checkout".
func (r Request) Label() string { return r.Method + " " + r.Address().EscapedPath() }

package resend

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"porthole/browserpane/history"
)

var (
	csrfName = regexp.MustCompile(`(?i)csrf|xsrf|^_token$|^authenticity_token$|RequestVerificationToken$|^_wpnonce$`)
	// Frameworks have scripts copy these cookies into these headers.
	cookieForHeader = map[string]string{"X-Xsrf-Token": "XSRF-TOKEN", "X-Csrftoken": "csrftoken"}
)

// withCurrentTokens replaces the request's credentials with the latest that the pane has sent or been given.
func withCurrentTokens(e history.Request, pane Session) history.Request {
	header, fields := e.RequestHeaders.Clone(), map[string]string{}
	for _, later := range pane.History {
		if later.Address().Host != e.Address().Host || later.Started.Before(e.Started) {
			continue
		}
		meta := pageTokens(later, fields)
		for name := range header {
			if value := later.RequestHeaders.Get(name); value != "" && (name == "Authorization" || csrfName.MatchString(name)) {
				header.Set(name, value)
			}
		}
		if meta != "" && header.Get("X-Csrf-Token") != "" {
			header.Set("X-Csrf-Token", meta)
		}
	}
	for _, cookie := range pane.Cookies {
		for name, cookieName := range cookieForHeader {
			value, err := url.PathUnescape(cookie.Value)
			if err == nil && cookie.Name == cookieName && header.Get(name) != "" && strings.TrimPrefix(cookie.Domain, ".") == e.Address().Hostname() {
				header.Set(name, value)
			}
		}
	}
	e.RequestHeaders = header
	for name, value := range fields {
		e.RequestBody.Text = withField(e.RequestBody.Text, header.Get("Content-Type"), name, value)
	}
	return e
}

// pageTokens adds a page's CSRF fields to fields, and returns the token in its <meta>.
func pageTokens(e history.Request, fields map[string]string) (meta string) {
	if !strings.Contains(e.ResponseHeaders.Get("Content-Type"), "html") {
		return ""
	}
	for tokens := html.NewTokenizer(strings.NewReader(e.ResponseBody.Text)); tokens.Next() != html.ErrorToken; {
		tag := tokens.Token()
		attribute := func(key string) string {
			if i := slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
				return tag.Attr[i].Val
			}
			return ""
		}
		switch name := attribute("name"); {
		case tag.Data == "meta" && name == "csrf-token":
			meta = attribute("content")
		case tag.Data == "input" && csrfName.MatchString(name) && attribute("value") != "":
			fields[name] = attribute("value")
		}
	}
	return meta
}

// withField changes one field of a form, and leaves every other byte as it was.
func withField(body, contentType, name, value string) string {
	var pattern string
	switch {
	case strings.HasPrefix(contentType, "application/x-www-form-urlencoded"):
		pattern, value = `((?:^|&)`+regexp.QuoteMeta(url.QueryEscape(name))+`=)[^&]*`, url.QueryEscape(value)
	case strings.HasPrefix(contentType, "multipart/form-data"):
		pattern = `(; name="` + regexp.QuoteMeta(name) + `"\r\n\r\n)[^\r]*`
	default:
		return body
	}
	field, err := regexp.Compile(pattern)
	if err != nil {
		return body
	}
	return field.ReplaceAllString(body, "${1}"+strings.ReplaceAll(value, "$", "$$"))
}

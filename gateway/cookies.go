package gateway

import (
	"cmp"
	"fmt"
	"time"

	"porthole/browserpane"
	"porthole/browserpane/engine"
	"porthole/internal/text"
)

func listCookies(c *call, _ contextArguments) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	cookies, err := page.Cookies(c.ctx)
	if err != nil {
		return err
	}
	var lines []string
	for _, cookie := range cookies {
		line := fmt.Sprintf("cookie %s for %s%s", browserpane.Quote(text.Clip(cookie.Name, 200)), cookie.Domain, text.Clip(cookie.Path, 200))
		if cookie.Secure {
			line += " secure"
		}
		if cookie.HTTPOnly {
			line += " httpOnly"
		}
		if !cookie.Expires.IsZero() {
			line += " until " + cookie.Expires.UTC().Format(time.RFC3339)
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		c.reply.Linef("no cookies")
	}
	c.reply.Latest(lines, len(lines), "there are too many to list")
	return nil
}

func setCookie(c *call, in contextArguments) error {
	page, err := c.pageToChange("set the cookie " + browserpane.Quote(text.Clip(in.Name, 100)))
	if err != nil {
		return err
	}
	cookie := engine.Cookie{Name: in.Name, Value: in.value(), Domain: in.Domain, Path: cmp.Or(in.Path, "/"), Secure: in.Secure, HTTPOnly: in.HTTPOnly}
	if err := page.SetCookie(c.ctx, cookie); err != nil {
		return err
	}
	c.reply.Linef("set the cookie %s", browserpane.Quote(in.Name))
	return nil
}

func clearCookies(c *call, in contextArguments) error {
	what := "clear the cookies of local sites"
	if in.Name != "" {
		what = "clear the cookie " + browserpane.Quote(text.Clip(in.Name, 100))
	}
	page, err := c.pageToChange(what)
	if err != nil {
		return err
	}
	count, err := page.ClearCookies(c.ctx, in.Name)
	c.reply.Linef("cleared %s", text.Plural(count, "cookie"))
	return err
}

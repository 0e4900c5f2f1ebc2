package gateway

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"porthole/browserpane"
	"porthole/browserpane/history"
	"porthole/gateway/reply"
	"porthole/gateway/schema"
	"porthole/internal/text"
)

type networkArguments struct {
	historyFilter
	Failed bool `json:"failed"`
	All    bool `json:"all"`
	ID     int  `json:"id"`
	HAR    bool `json:"har"`
	Server bool `json:"server"`
}

func networkTool() tool {
	return newTool(spec{
		name:        "browser_network",
		description: "List the latest requests, or give one in full by id, with the server's log and SQL.",
		schema: schema.Of(slices.Concat([]schema.Property{schema.Integer("id").Doc("One request in full"), schema.Boolean("failed").Doc("Only failures")}, historyArgs(), []schema.Property{
			schema.Boolean("all").Doc("With scripts, styles, images"), schema.Boolean("har").Doc("Save as a HAR file"),
			schema.Boolean("server").Doc("Explain the latest 5xx"),
		})...),
		readOnly:   true,
		positional: []string{"id"},
		manual: "`find` matches method, address and status. Scripts, styles, fonts and images that loaded are left out unless `all` or `find` is given. " +
			"One request in full has its headers, bodies and WebSocket frames. The server's side, and `server`, need the app to be running: see [turns](turns.md).",
	}, func(c *call, in networkArguments) error {
		guard, err := c.history(in.historyFilter)
		switch {
		case err != nil:
			return err
		case in.Server:
			return c.explainServerErrors()
		case in.ID != 0:
			return c.showRequest(guard, in.ID)
		}
		return c.listRequests(guard, in)
	})
}

var assetType = regexp.MustCompile(`^(image|font|audio|video)/|javascript|^text/css|wasm`)

func (c *call) listRequests(guard *browserpane.Guard, in networkArguments) error {
	site := guard.State().URL
	requests := slices.DeleteFunc(guard.Requests(in.After), func(r history.Request) bool {
		return in.Failed && !r.Failed() || !in.keeps(requestLine(r, ""))
	})
	if in.HAR {
		path, err := guard.NewFile("requests.har")
		if err == nil {
			err = os.WriteFile(path, guard.HAR(requests), 0o600)
		}
		if err != nil {
			return failure(fmt.Errorf("cannot save the HAR file: %w", err), "tell the person")
		}
		c.reply.Linef("har: %s", path)
		c.reply.Linef("%s", text.Plural(len(requests), "request"))
		return nil
	}
	var lines []string
	for _, r := range requests {
		if in.All || in.Find != "" || r.Failed() || !isAsset(r) {
			lines = append(lines, requestLine(r, site)+took(r))
		}
	}
	if hidden := len(requests) - len(lines); hidden > 0 {
		c.reply.Linef("%d scripts, styles or images left out: use all", hidden)
	} else if len(lines) == 0 {
		c.reply.Linef("no requests")
	}
	c.reply.Latest(lines, in.limit(), "use failed, find or limit")
	return nil
}

// A 304 has no type, but is nearly always the answer for an asset.
func isAsset(r history.Request) bool {
	return assetType.MatchString(r.MIME) || r.Status == http.StatusNotModified && r.MIME == ""
}

// requestLine reads `#7 POST /orders 201`, with only the path for a request to the origin of site.
func requestLine(r history.Request, site string) string {
	address := r.URL
	if page, err := url.Parse(site); err == nil {
		if path, same := strings.CutPrefix(address, page.Scheme+"://"+page.Host+"/"); same {
			address = "/" + path
		}
	}
	outcome := fmt.Sprint(r.Status)
	switch {
	case r.Error != "":
		outcome = "failed: " + r.Error
	case r.Status == 0 && r.Cancelled:
		outcome = "cancelled"
	case r.Status == 0:
		outcome = "pending"
	}
	if r.Mocked {
		outcome += " (mocked)"
	}
	return fmt.Sprintf("#%d %s %s %s", r.Seq, r.Method, text.Clip(address, 200), outcome)
}

func took(r history.Request) string {
	if r.Ended.IsZero() {
		return ""
	}
	return fmt.Sprintf(" %d ms", r.Duration().Milliseconds())
}

func (c *call) showRequest(guard *browserpane.Guard, id int) error {
	c.record.Summary = fmt.Sprint("#", id)
	r, ok := guard.Request(id)
	if !ok {
		return failure(fmt.Errorf("there is no request #%d", id), "call browser_network without id to list them")
	}
	var serverSide string
	if explain := c.thread.config.ServerSide; explain != nil && !r.Mocked && r.Status >= http.StatusInternalServerError {
		serverSide = text.Clip(guard.Redact(explain(c.ctx, r)), 5000)
	}
	section := func(name, body string, limit int) {
		if body != "" {
			c.reply.Quotef("%s:\n%s", name, text.Clip(body, max(limit, 200)))
		}
	}
	c.reply.Quotef("%s%s", requestLine(r, ""), took(r))
	section("request headers", headerLines(r.RequestHeaders), 1500)
	section("request body", bodyText(r.RequestBody), 3000)
	section("response headers", headerLines(r.ResponseHeaders), 1500)
	section("server", serverSide, 5000)
	section("response body", bodyText(r.ResponseBody), c.reply.Room()*3/4)
	var frames []string
	for _, frame := range r.Frames {
		direction := "received"
		if frame.Sent {
			direction = "sent"
		}
		frames = append(frames, direction+": "+text.Clip(bodyText(frame.Body), 1000))
	}
	c.reply.Latest(frames, len(frames), "use har")
	return nil
}

func headerLines(header http.Header) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(header)) {
		lines = append(lines, name+": "+strings.Join(header[name], ", "))
	}
	return strings.Join(lines, "\n")
}

func bodyText(body history.Body) string {
	switch {
	case body.Text == "" && body.Size > 0:
		return fmt.Sprintf("(%d bytes, not kept)", body.Size)
	case body.Partial:
		return fmt.Sprintf("(the start of %d bytes) %s", body.Size, body.Text)
	}
	return body.Text
}

func (c *call) explainServerErrors() error {
	c.record.Summary = "server errors"
	explain := c.thread.config.ServerErrors
	if explain == nil {
		return failure(errors.New("only the Porthole app follows a server's logs, and this is a private browser"), "call browser_network with failed, then with an id")
	}
	if report := explain(c.ctx); report != "" {
		c.reply.Quotef("server errors:\n%s", text.Clip(c.redact(report), reply.MaxBytes*7/8))
	} else {
		c.reply.Linef("no server errors")
	}
	return nil
}

package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"porthole/app/project"
	"porthole/browserpane/history"
	"porthole/internal/local"
)

// mailLag allows for mail that a queue sends just after the response.
const mailLag = 2 * time.Second

type mailpitMessage struct {
	Created          time.Time
	To, Cc, Bcc      []struct{ Address string }
	Subject, Snippet string
}

func (s *Errors) mail(ctx context.Context, mailpit string, e history.Request) string {
	if mailpit == "" {
		return section("Mail", `Not available. Give Mailpit's address as "mailpit" in `+project.ConfigFile+".")
	}
	messages, err := latestMail(ctx, mailpit)
	if err != nil {
		return section("Mail", "Not available. Mailpit could not be read: "+err.Error())
	}
	var sent []string
	for _, m := range slices.Backward(messages) {
		if m.Created.Before(e.Started.Truncate(time.Millisecond)) || m.Created.After(e.Ended.Add(mailLag)) {
			continue
		}
		var to []string
		for _, recipient := range slices.Concat(m.To, m.Cc, m.Bcc) {
			to = append(to, recipient.Address)
		}
		sent = append(sent, fmt.Sprintf("To %s: %s\n  %s", strings.Join(to, ", "), m.Subject, m.Snippet))
	}
	return section("Mail", cmp.Or(s.quote(strings.Join(sent, "\n")), "None was sent at that moment."))
}

func latestMail(ctx context.Context, mailpit string) ([]mailpitMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	response, err := local.Get(ctx, strings.TrimSuffix(mailpit, "/")+"/api/v1/messages?limit=200")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", mailpit, response.Status)
	}
	var list struct{ Messages []mailpitMessage }
	err = json.NewDecoder(io.LimitReader(response.Body, 8<<20)).Decode(&list)
	return list.Messages, err
}

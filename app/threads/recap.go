package threads

import (
	"fmt"
	"slices"
	"strings"
)

const (
	recapEntries = 400
	recapBytes   = 48 << 10
)

// recap gives the end of the conversation to an agent that does not remember it, or is "" if there is none.
func (s *Service) recap(turn *Turn) string {
	entries, err := s.store.Entries(turn.Thread.ID, turn.entryID, recapEntries)
	s.report(err)
	var lines []string
	answered, room := false, recapBytes
	for _, entry := range slices.Backward(entries) {
		var line string
		if message, ok := MessageCard.Read(entry); ok {
			line = "User: " + message.Text
		} else if reply, ok := ReplyCard.Read(entry); ok {
			line, answered = "You: "+reply.Text, true
		} else if call, ok := ToolCard.Read(entry); ok {
			line, answered = fmt.Sprintf("(Tool, %s: %s)", call.Status, call.Title), true
		}
		if line = strings.ToValidUTF8(line[:min(len(line), room, recapBytes/4)], ""); line != "" {
			lines = append(lines, line)
			room -= len(line)
		}
	}
	if !answered {
		return ""
	}
	slices.Reverse(lines)
	return "This conversation began in an earlier session. It ended like this:\n<earlier>\n" +
		strings.Join(lines, "\n\n") + "\n</earlier>\nThe new message follows.\n\n"
}

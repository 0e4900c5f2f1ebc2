package scripted

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// vendor is a model API, and the tools of the one agent that is tested with it.
type vendor struct {
	path string
	// conversation is the request's field that holds the messages.
	conversation string
	write        func(stream, answer)
	writeFile    func(path, content string) (tool string, arguments any)
	run          func(command string) (tool string, arguments any)
}

var vendors = []vendor{{
	path: "/chat/completions", conversation: "messages", write: writeChatCompletion,
	writeFile: func(path, content string) (string, any) { return "write", object{"filePath": path, "content": content} },
	run:       func(command string) (string, any) { return "bash", object{"command": command, "description": "Run it"} },
}, {
	path: "/messages", conversation: "messages", write: writeAnthropicMessage,
	writeFile: func(path, content string) (string, any) {
		return "Write", object{"file_path": path, "content": content}
	},
	run: func(command string) (string, any) { return "Bash", object{"command": command} },
}, {
	path: ":streamGenerateContent", conversation: "contents", write: writeGeminiContent,
	writeFile: func(path, content string) (string, any) {
		return "write_file", object{"file_path": path, "content": content}
	},
	run: func(command string) (string, any) { return "run_shell_command", object{"command": command} },
}, {
	path: "/responses", conversation: "input", write: writeResponse,
	writeFile: func(path, content string) (string, any) {
		patch := "*** Begin Patch\n*** Add File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+") + "\n*** End Patch"
		return "exec_command", object{"cmd": "apply_patch <<'END'\n" + patch + "\nEND"}
	},
	run: func(command string) (string, any) {
		return "exec_command", object{"cmd": command, "sandbox_permissions": "require_escalated", "justification": "It writes."}
	},
}}

// stream writes server-sent events.
type stream struct{ http.ResponseWriter }

func (s stream) send(event object) {
	s.Header().Set("Content-Type", "text/event-stream")
	if name, ok := event["type"]; ok {
		fmt.Fprintf(s, "event: %s\n", name)
	}
	data, _ := json.Marshal(event)
	fmt.Fprintf(s, "data: %s\n\n", data)
	_ = http.NewResponseController(s.ResponseWriter).Flush()
}

func writeChatCompletion(out stream, a answer) {
	chunk := func(delta object, finish any) {
		out.send(object{"id": a.id, "object": "chat.completion.chunk", "choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}})
	}
	delta, finish := object{"role": "assistant", "content": a.text}, "stop"
	if a.arguments != nil {
		function := object{"name": a.tool.name, "arguments": string(a.arguments)}
		delta["tool_calls"], finish = []object{{"index": 0, "id": a.id, "type": "function", "function": function}}, "tool_calls"
	}
	if chunk(delta, nil); !a.stall {
		chunk(object{}, finish)
		fmt.Fprint(out, "data: [DONE]\n\n")
	}
}

func writeAnthropicMessage(out stream, a answer) {
	usage := object{"input_tokens": 1, "output_tokens": 1}
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": a.text}, "end_turn"
	if a.arguments != nil {
		block = object{"type": "tool_use", "id": a.id, "name": a.tool.name, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": string(a.arguments)}, "tool_use"
	}
	out.send(object{"type": "message_start", "message": object{
		"id": "msg_" + a.id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage,
	}})
	out.send(object{"type": "content_block_start", "index": 0, "content_block": block})
	if out.send(object{"type": "content_block_delta", "index": 0, "delta": delta}); !a.stall {
		out.send(object{"type": "content_block_stop", "index": 0})
		out.send(object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage})
		out.send(object{"type": "message_stop"})
	}
}

func writeGeminiContent(out stream, a answer) {
	part := object{"text": a.text}
	if a.arguments != nil {
		part = object{"functionCall": object{"name": a.tool.name, "args": a.arguments}}
	}
	candidate := object{"content": object{"role": "model", "parts": []object{part}}}
	if !a.stall {
		candidate["finishReason"] = "STOP"
	}
	out.send(object{"candidates": []object{candidate}})
}

func writeResponse(out stream, a answer) {
	out.send(object{"type": "response.created", "response": object{"id": a.id}})
	item := object{"type": "function_call", "call_id": a.id, "name": a.tool.name, "arguments": string(a.arguments)}
	if a.tool.namespace != "" {
		item["namespace"] = a.tool.namespace
	}
	if a.arguments == nil {
		item = object{"type": "message", "id": "msg_" + a.id, "role": "assistant", "content": []any{}}
		out.send(object{"type": "response.output_item.added", "item": item})
		out.send(object{"type": "response.output_text.delta", "delta": a.text})
		item["content"] = []object{{"type": "output_text", "text": a.text}}
	}
	if !a.stall {
		out.send(object{"type": "response.output_item.done", "item": item})
		out.send(object{"type": "response.completed", "response": object{"id": a.id}})
	}
}

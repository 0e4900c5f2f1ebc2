package chromium

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
)

// A page's strings may hold half of a surrogate pair.
var lenient = jsonv2.AllowInvalidUTF8(true)

// A message is an answer, or else an event.
type message struct {
	ID        int64            `json:"id"`
	SessionID target.SessionID `json:"sessionId"`
	Method    string           `json:"method"`
	Params    jsonv2.Value     `json:"params"`
	Result    jsonv2.Value     `json:"result"`
	Error     *protocolError   `json:"error"`
}

type protocolError struct {
	Message string `json:"message"`
}

func (e *protocolError) Error() string { return e.Message }

// A queue takes items from any goroutine without blocking.
type queue[T any] struct {
	mu    sync.Mutex
	items []T
	ready chan struct{}
}

func newQueue[T any]() *queue[T] { return &queue[T]{ready: make(chan struct{}, 1)} }

func (q *queue[T]) add(item T) {
	q.mu.Lock()
	q.items = append(q.items, item)
	q.mu.Unlock()
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

func (q *queue[T]) take() (items []T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	items, q.items = q.items, nil
	return items
}

// A conn speaks the DevTools protocol: JSON messages that each end with a zero byte. Events, answers and posted jobs
// all run on its one loop, in order, so what they share needs no lock. They must not block.
type conn struct {
	jobs     *queue[func()]
	outgoing *queue[[]byte]
	incoming chan message
	// done is closed when the loop has ended, for the reason in err.
	done chan struct{}
	err  error

	lastID  int64
	pending map[int64]command
}

type command struct {
	session target.SessionID
	then    func(jsonv2.Value, error)
}

func newConn(w io.Writer, r io.Reader) *conn {
	c := &conn{
		jobs: newQueue[func()](), outgoing: newQueue[[]byte](), incoming: make(chan message, 64),
		done: make(chan struct{}), pending: map[int64]command{},
	}
	go c.read(bufio.NewReaderSize(r, 64<<10))
	go c.write(bufio.NewWriterSize(w, 64<<10))
	return c
}

func (c *conn) read(r *bufio.Reader) {
	defer close(c.incoming)
	for {
		data, err := r.ReadBytes(0)
		if err != nil {
			return
		}
		var m message
		if err := jsonv2.Unmarshal(data[:len(data)-1], &m, lenient); err != nil {
			slog.Warn("cannot read a message from Chromium", "error", err)
			continue
		}
		c.incoming <- m
	}
}

// write ignores failures: they mean that the browser has ended, which read finds out too.
func (c *conn) write(w *bufio.Writer) {
	for {
		select {
		case <-c.outgoing.ready:
		case <-c.done:
			return
		}
		for _, data := range c.outgoing.take() {
			_, _ = w.Write(data)
		}
		_ = w.Flush()
	}
}

// run is the loop. When the browser has closed the pipe, ended says why.
func (c *conn) run(event func(message), ended func() error) {
	defer close(c.done)
	for {
		for _, job := range c.jobs.take() {
			job()
		}
		select {
		case <-c.jobs.ready:
		case m, open := <-c.incoming:
			if !open {
				c.err = ended()
				return
			}
			c.receive(m, event)
		}
	}
}

func (c *conn) receive(m message, event func(message)) {
	sent, awaited := c.pending[m.ID]
	delete(c.pending, m.ID)
	switch {
	case m.ID == 0:
		event(m)
	case !awaited:
	case m.Error != nil:
		sent.then(nil, m.Error)
	default:
		sent.then(m.Result, nil)
	}
}

func (c *conn) post(job func()) {
	select {
	case <-c.done:
	default:
		c.jobs.add(job)
	}
}

// abandon fails the commands of a target that will not answer them.
func (c *conn) abandon(session target.SessionID, err error) {
	var lost []command
	for id, sent := range c.pending {
		if sent.session == session {
			delete(c.pending, id)
			lost = append(lost, sent)
		}
	}
	for _, sent := range lost {
		sent.then(nil, err)
	}
}

// An endpoint is a target, or without a session the browser itself.
type endpoint struct {
	conn    *conn
	session target.SessionID
}

// tell sends a command whose failure means only that its target has gone. It is for the loop.
func tell[P, R any](to endpoint, c cdp.Command[P, R], params P) { ask(to, c, params, nil) }

// ask sends a command from the loop, where then gets the answer.
func ask[P, R any](to endpoint, c cdp.Command[P, R], params P, then func(R, error)) {
	to.conn.lastID++
	data, err := jsonv2.Marshal(struct {
		ID        int64            `json:"id"`
		SessionID target.SessionID `json:"sessionId,omitempty"`
		Method    string           `json:"method"`
		Params    P                `json:"params"`
	}{to.conn.lastID, to.session, c.Method, params}, lenient)
	decode := func(data jsonv2.Value, err error) {
		var result R
		if err == nil {
			err = jsonv2.Unmarshal(data, &result, lenient)
		}
		then(result, err)
	}
	if err == nil {
		to.conn.outgoing.add(append(data, 0))
	}
	switch {
	case then == nil:
	case err != nil:
		decode(nil, err)
	default:
		to.conn.pending[to.conn.lastID] = command{to.session, decode}
	}
}

// await runs start on the loop, and waits for the first result that it gives to done.
func await[T any](ctx context.Context, c *conn, start func(done func(T, error))) (none T, _ error) {
	type outcome struct {
		value T
		err   error
	}
	first := make(chan outcome, 1)
	c.post(func() {
		start(func(value T, err error) {
			select {
			case first <- outcome{value, err}:
			default:
			}
		})
	})
	select {
	case o := <-first:
		return o.value, o.err
	case <-c.done:
		return none, c.err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// call is ask for any other goroutine.
func call[P, R any](ctx context.Context, to endpoint, c cdp.Command[P, R], params P) (R, error) {
	return await(ctx, to.conn, func(done func(R, error)) { ask(to, c, params, done) })
}

type handler[T any] struct {
	method string
	run    func(T, jsonv2.Value)
}

func on[T, E any](event cdp.Event[E], run func(T, E)) handler[T] {
	return handler[T]{event.Method, func(owner T, data jsonv2.Value) {
		var params E
		if err := jsonv2.Unmarshal(data, &params, lenient); err != nil {
			slog.Warn("cannot read an event from Chromium", "event", event.Method, "error", err)
			return
		}
		run(owner, params)
	}}
}

type handlerTable[T any] map[string]func(T, jsonv2.Value)

func handlers[T any](list ...handler[T]) handlerTable[T] {
	table := handlerTable[T]{}
	for _, h := range list {
		table[h.method] = h.run
	}
	return table
}

func (table handlerTable[T]) handle(owner T, m message) {
	if run := table[m.Method]; run != nil {
		run(owner, m.Params)
	}
}

package llm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

const (
	maxEventSize  = 8 << 20
	byteOrderMark = "\xEF\xBB\xBF"
)

// A replyBody picks out the data lines of a stream, and deals with whatever else
// a service may send in a reply of HTTP 200. It decodes nothing.
type replyBody struct {
	service *Service
	lines   *bufio.Scanner

	// done is true once the service has marked the end of the stream.
	done bool
	// plain collects bare JSON: a reply that is not streamed, or an error that cuts a stream short.
	plain []byte
}

func newReplyBody(s *Service, body io.Reader) *replyBody {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEventSize)
	return &replyBody{service: s, lines: lines}
}

// nextDataLine returns a line that starts with "data:", or else io.EOF or a *Fault.
// The line is valid until the next call.
func (b *replyBody) nextDataLine() ([]byte, error) {
	for !b.done && b.lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(b.lines.Bytes(), []byte(byteOrderMark)))
		field, value := splitField(line)
		switch {
		case len(b.plain) > 0 || startsJSON(line):
			b.plain = append(b.plain, line...)
			if len(b.plain) > maxEventSize {
				return nil, b.service.tooMuch()
			}
		case bytes.HasPrefix(line, []byte("<")):
			return nil, b.service.notAService("it sent a web page")
		case field == "error":
			return nil, b.service.refusedInReply(value)
		case field != "data" || len(value) == 0:
			// This is a gap, a comment, or the event's name, which its data repeats.
		case string(value) == "[DONE]":
			b.done = true
		default:
			return line, nil
		}
	}
	if err := b.lines.Err(); err != nil {
		return nil, b.service.broken(err.Error())
	}
	return nil, io.EOF
}

// whole reports whether a body that has been read to its end shows that nothing is missing.
func (b *replyBody) whole() bool { return b.done || len(b.plain) > 0 }

// nextData returns the value of the next data line.
func (b *replyBody) nextData() ([]byte, error) {
	line, err := b.nextDataLine()
	if err != nil {
		return nil, err
	}
	_, value := splitField(line)
	return value, nil
}

func splitField(line []byte) (field string, value []byte) {
	name, rest, _ := bytes.Cut(line, []byte(":"))
	return string(name), bytes.TrimSpace(rest)
}

func startsJSON(line []byte) bool {
	return bytes.HasPrefix(line, []byte("{")) || bytes.HasPrefix(line, []byte("["))
}

// events makes JSON events of a body's data, in any protocol.
type events struct {
	service  *Service
	body     *replyBody
	nextData func() ([]byte, error)
	// ended is true once the data has run out.
	ended bool
}

// next returns an event, or io.EOF after the last. An event that reports an error
// comes out as a *Fault.
func (e *events) next() ([]byte, error) {
	if e.ended {
		return nil, io.EOF
	}
	// An event may span lines, and some services leave no gap after one. So it ends where its JSON does.
	var event []byte
	for !json.Valid(event) {
		data, err := e.nextData()
		if errors.Is(err, io.EOF) {
			e.ended = true
			return e.last(append(event, e.body.plain...))
		}
		if err != nil {
			return nil, err
		}
		event = append(event, data...)
		if len(event) > maxEventSize {
			return nil, e.service.tooMuch()
		}
	}
	return e.unlessError(event)
}

// last takes what is left at the end of the body.
func (e *events) last(rest []byte) ([]byte, error) {
	if len(rest) == 0 {
		return nil, io.EOF
	}
	if !json.Valid(rest) {
		return nil, e.service.broken("its last part is not JSON")
	}
	return e.unlessError(rest)
}

func (e *events) unlessError(event []byte) ([]byte, error) {
	if reportsError(event) {
		return nil, e.service.refusedInReply(event)
	}
	return event, nil
}

func reportsError(event []byte) bool {
	if bytes.HasPrefix(event, []byte("[")) {
		return true // only Gemini's errors come as lists
	}
	var probe struct {
		Error        json.RawMessage
		Type, Object string
	}
	_ = json.Unmarshal(event, &probe) // an odd shape fails where it is decoded
	return present(probe.Error) || probe.Type == "error" || probe.Object == "error"
}

// present reports whether a field holds anything.
func present(raw json.RawMessage) bool {
	switch string(raw) {
	case "", "null", `""`:
		return false
	default:
		return true
	}
}

// looseText is a string that may come as a list of parts, or as an object.
type looseText string

func (l *looseText) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		*l = looseText(data)
		return nil
	}
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*string)(l))
	}
	var parts []struct{ Text string }
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		*l += looseText(part.Text)
	}
	return nil
}

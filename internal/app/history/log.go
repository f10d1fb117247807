package history

import (
	"encoding/json"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store"
)

// A Log holds the steps of a session, and what they cost.
type Log struct {
	Session  string          `json:"session"`
	Workflow string          `json:"workflow"`
	Status   gates.Status    `json:"status"`
	Steps    []Step          `json:"steps"`
	Spending engine.Spending `json:"spending"`
	Usage    gates.Usage     `json:"usage"`
}

// A Step is one record of a journal.
type Step struct {
	Time time.Time `json:"time"`
	// Type is that of the journal's record, or else call or tool.
	Type string `json:"type"`
	Key  string `json:"key"`
	Text string `json:"text,omitempty"`
	*agent.Exchange
	*agent.ToolUse
	Usage  *engine.Spend `json:"usage,omitempty"`
	Answer *gates.Answer `json:"answer,omitempty"`
	Aside  *gates.Aside  `json:"aside,omitempty"`
	// Gate is the id of a gate, and Void marks what a rewind or a restart has set aside.
	Gate string `json:"gate,omitempty"`
	Void bool   `json:"void,omitempty"`
}

// ReadLog returns the steps at and under a key, or all of them for "".
func ReadLog(st store.Store, id, key string) (Log, error) {
	moments, state, err := engine.History(st, id)
	if err != nil {
		return Log{}, err
	}
	log := Log{Session: state.Session, Workflow: state.Workflow, Status: state.Status}
	for _, m := range moments {
		wanted := key == "" || m.Key == key || strings.HasPrefix(m.Key, key+"/")
		if !wanted {
			continue
		}
		log.Steps = append(log.Steps, newStep(m))
		if m.Spend != nil {
			log.Spending = append(log.Spending, *m.Spend)
			log.Usage = log.Usage.Plus(m.Spend.Usage)
		}
	}
	log.Spending = log.Spending.ByPurpose()
	return log, nil
}

func newStep(m engine.Moment) Step {
	s := Step{Time: m.Time, Type: m.Type, Key: m.Key, Text: m.Text, Usage: m.Spend, Answer: m.Answer, Aside: m.Aside, Void: m.Void}
	if m.Gate != nil {
		s.Gate = m.Gate.ID
	}
	if exchange := exchangeIn(m); exchange != nil {
		exchange.Echo = nil
		s.Type = "call"
		s.Exchange = exchange
		return s
	}
	var use agent.ToolUse
	if err := json.Unmarshal(m.Value, &use); err == nil && use.Tool != "" {
		s.Type = "tool"
		s.ToolUse = &use
	}
	return s
}

// exchangeIn returns nil unless the record is that of a call.
func exchangeIn(m engine.Moment) *agent.Exchange {
	var exchange *agent.Exchange
	if m.Spend == nil || json.Unmarshal(m.Value, &exchange) != nil {
		return nil
	}
	return exchange
}

// Abridge leaves out the prompts, replies and tool results.
func (l *Log) Abridge() {
	for _, s := range l.Steps {
		if s.Exchange != nil {
			s.Sent = nil
			s.Reply = ""
			s.Calls = nil
		}
		if s.ToolUse != nil {
			s.Result = ""
		}
	}
}

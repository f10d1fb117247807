package agentcli

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"gatehouse/internal/excerpt"
)

// A Cause is a kind of failure.
type Cause int

// The causes. Only RateLimited, Overloaded and Broken may pass by themselves.
const (
	Rejected Cause = iota
	// Unusable is for a program that is missing, too old, or cannot be started.
	Unusable
	SignedOut
	UsageLimit
	RateLimited
	Overloaded
	Unreachable
	UnknownModel
	Overflow
	Filtered
	Broken
)

// A Failure is a turn with no answer. Its message ends with the cure.
type Failure struct {
	Cause   Cause
	Message string
}

func (f *Failure) Error() string { return f.Message }

func failuref(cause Cause, format string, args ...any) *Failure {
	return &Failure{Cause: cause, Message: fmt.Sprintf(format, args...)}
}

// signs are the words in which the programs report each cause. The first match wins.
var signs = []struct {
	cause Cause
	words *regexp.Regexp
}{
	{cause: RateLimited, words: regexp.MustCompile(`not your usage limit`)},
	{cause: UsageLimit, words: regexp.MustCompile(`(hit|reached) your .{0,30}limit|usage limit|quota exceeded|credit balance|out of (credits|extra usage)|spend (cap|limit)`)},
	{cause: SignedOut, words: regexp.MustCompile(`not logged in|failed to authenticate|unauthorized|(log|sign) in again|run /login`)},
	{cause: Overflow, words: regexp.MustCompile(`prompt is too long|context window|input_too_large`)},
	{cause: Filtered, words: regexp.MustCompile(`content.filter|flagged`)},
	{cause: UnknownModel, words: regexp.MustCompile(`model is not supported|model_not_found|issue with the selected model`)},
	{cause: RateLimited, words: regexp.MustCompile(`too many requests|rate limit`)},
	{cause: Overloaded, words: regexp.MustCompile(`at capacity|high demand|overloaded|status:? 5\d\d`)},
	{cause: Unreachable, words: regexp.MustCompile(`connection (refused|failed)|error sending request|unable to connect`)},
	{cause: Broken, words: regexp.MustCompile(`disconnected|connection (error|closed|dropped|lost)|timed out`)},
	{cause: Unusable, words: regexp.MustCompile(`unknown (option|feature flag|configuration field)|unexpected argument|unrecognized subcommand`)},
}

// causeOf sorts what a program said of a failure. status is the service's, or 0 if it is not known.
func causeOf(words string, status int) Cause {
	for _, sign := range signs {
		if sign.words.MatchString(strings.ToLower(words)) {
			return sign.cause
		}
	}
	switch {
	case status == http.StatusUnauthorized:
		return SignedOut
	case status == http.StatusTooManyRequests:
		return RateLimited
	case status >= http.StatusInternalServerError:
		return Overloaded
	default:
		return Rejected
	}
}

// failed puts the cure after what a program said.
func (p *Program) failed(cause Cause, words string) *Failure {
	words = p.quote(words)
	switch cause {
	case Unusable:
		return failuref(cause, "this version of %s lacks a setting that gatehouse needs (%s); update it, and gatehouse too", p.Title, words)
	case SignedOut:
		if p.key.Value != "" {
			return failuref(cause, "%s could not use the key (%s); put a valid one in %s", p.Title, words, p.key.Variable)
		}
		return failuref(cause, "%s is not signed in (%s); run `%s`", p.Title, words, p.SignIn)
	case UsageLimit:
		return failuref(cause, "%s has reached a usage limit (%s); resume once it has reset, or with another model", p.Title, words)
	case RateLimited:
		return failuref(cause, "the rate of calls through %s is being limited (%s); wait a little, or lower --max-calls", p.Title, words)
	case Overloaded, Broken:
		return failuref(cause, "%s gave no answer (%s); try again later", p.Title, words)
	case Unreachable:
		return failuref(cause, "%s cannot reach its service (%s); check the network, and any proxy", p.Title, words)
	case UnknownModel:
		return failuref(cause, "%s cannot use the model (%s); name another with --model", p.Title, words)
	case Overflow:
		return failuref(cause, "the prompt is too long for %s (%s); resume with a smaller --window TOKENS, or with another model", p.Title, words)
	case Filtered:
		return failuref(cause, "a content filter stopped %s (%s); reword the input, or use another model", p.Title, words)
	default:
		return failuref(cause, "%s failed (%s); `gatehouse doctor` tests the set-up", p.Title, words)
	}
}

// escaped is for a program that has done, or could do, what it was started not to.
func (p *Program) escaped(what string) *Failure {
	return failuref(Rejected, "%s %s, which gatehouse does not allow, so it was stopped and its answer is not used; "+
		"update gatehouse, or choose another --provider", p.Title, p.quote(what))
}

// billsAKey does not quote the program, which may print a part of the key.
func (p *Program) billsAKey() *Failure {
	return failuref(SignedOut, "%s would bill an API key or a cloud account from its own set-up, and not your plan; "+
		"remove that and run `%s`, or name a key's variable as api_key_env in the config", p.Title, p.SignIn)
}

// quote makes a program's words fit for a message.
func (p *Program) quote(words string) string {
	if p.key.Value != "" {
		words = strings.ReplaceAll(words, p.key.Value, "[key]")
	}
	return excerpt.Quote(words)
}

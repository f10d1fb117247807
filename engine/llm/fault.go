package llm

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// A Fault is a failed call. Its message ends with the cure.
type Fault struct {
	Code    string
	Message string

	// again is true when the same request may work later, and after is how much
	// later the service asked for.
	again bool
	after time.Duration
	// said is the service's own words, in lower case.
	said string
	// opaque is true for a bad request of no kind that is known.
	opaque bool
}

// The kinds of fault.
const (
	Unreachable = "model_unreachable"
	Timeout     = "model_timeout"
	BadKey      = "model_auth"
	Quota       = "model_quota"
	RateLimited = "model_rate_limited"
	Overloaded  = "model_overloaded"
	NotFound    = "model_not_found"
	Overflow    = "model_context_overflow"
	Broken      = "model_stream_broken"
	Filtered    = "model_filtered"
	NoTools     = "model_no_tools"
	Rejected    = "model_error"
)

func (f *Fault) Error() string { return f.Message }

// ErrorCode returns the kind of fault.
func (f *Fault) ErrorCode() string { return f.Code }

// Is reports whether err is a fault of the given kind.
func Is(err error, code string) bool {
	fault, ok := errors.AsType[*Fault](err)
	return ok && fault.Code == code
}

// faultf makes a fault that trying again will not cure.
func (s *Service) faultf(code, format string, args ...any) *Fault {
	return &Fault{Code: code, Message: s.redact(fmt.Sprintf(format, args...))}
}

// passingFaultf makes a fault that is worth another try.
func (s *Service) passingFaultf(code, format string, args ...any) *Fault {
	fault := s.faultf(code, format, args...)
	fault.again = true
	return fault
}

// redact leaves alone a key so short that it is a word, as local servers' often are.
func (s *Service) redact(text string) string {
	for _, key := range s.Secrets() {
		if len(key) >= 8 {
			text = strings.ReplaceAll(text, key, "[key]")
		}
	}
	return text
}

func (s *Service) unreachable(err error) *Fault {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // its own text repeats the address, credentials and all
	}
	fault := s.faultf(Unreachable, "cannot reach %s (%v); check the address, and that the server is running", s.Address(), err)
	fault.again = connectionMayRecover(err)
	return fault
}

// connectionMayRecover is false for a bad certificate, no such host or nothing
// listening, which will be no better in a second.
func connectionMayRecover(err error) bool {
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	if badCertificate || errors.Is(err, http.ErrSchemeMismatch) {
		return false
	}
	op, ok := errors.AsType[*net.OpError](err)
	if !ok || op.Op != "dial" || op.Timeout() {
		return true
	}
	lookup, ok := errors.AsType[*net.DNSError](err)
	return ok && lookup.IsTemporary
}

func (s *Service) timedOut(idle time.Duration) *Fault {
	return s.faultf(Timeout,
		"%s sent nothing for %s, so the call timed out; if it is just slow, raise --idle-timeout", s.Address(), idle)
}

func (s *Service) notAService(why string) *Fault {
	return s.faultf(Rejected,
		"%s does not answer as a model service does (%s); check the base URL, which often ends in /v1", s.Address(), why)
}

func (s *Service) tooMuch() *Fault { return s.notAService("it sent more than any reply holds") }

func (s *Service) broken(why string) *Fault {
	cure := "try again"
	if s.Provider.Name == "lmstudio" {
		cure = "LM Studio does this when a prompt is too long, so " + s.Provider.widen
	}
	return s.passingFaultf(Broken, "the reply from %s broke off (%s); %s", s.Address(), why, cure)
}

// asFault takes any other error in reading a reply for a break in it.
func (s *Service) asFault(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	return s.broken(err.Error())
}

func (s *Service) overflow(evidence string) *Fault {
	widen := cmp.Or(s.Provider.widen, "use a model or a server setting with a larger window")
	return s.faultf(Overflow,
		"the prompt does not fit the model's context window (%s); %s, give its real size with --window TOKENS, "+
			"or start again with less: a narrower --path, fewer --context files, or --no-repo",
		evidence, widen)
}

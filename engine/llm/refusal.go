package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"gatehouse/internal/excerpt"
)

var (
	htmlTag = regexp.MustCompile(`<[^>]*>`)

	saysQuota    = regexp.MustCompile(`insufficient_quota|credit.balance|spend.?(limit|cap)|usage.limit|per.?day|daily|insufficient.credits|(budget|key) limit exceeded`)
	saysOverflow = regexp.MustCompile(`context.(length|size|window)|maximum context|prompt is too long|input token count.*exceeds|request_too_large`)
	saysBadKey   = regexp.MustCompile(`authentication_error|invalid.api.key|api.key.(not.valid|invalid)`)
	saysFiltered = regexp.MustCompile(`content.(filter|management policy)|flagged|"error_type":\s*"refusal"`)
	saysNoModel  = regexp.MustCompile(`model_not_found|not a valid model|invalid model name|deploymentnotfound`)
	saysNoTools  = regexp.MustCompile(`support.{0,12} (tool|function)|(tool|function).{0,40}(not supported|unsupported)|auto-tool-choice|--jinja`)
	saysRate     = regexp.MustCompile(`rate.?limit|slow_down`)
	saysRequest  = regexp.MustCompile(`invalid_request`)
	retryDelay   = regexp.MustCompile(`"retrydelay":\s*"([\d.]+s)"`)
)

// A refusal is an error that a service has sent.
type refusal struct {
	// status is the response's, or else the one that the body names, or else 0.
	status int
	// said is the whole body in lower case, and evidence is the part to quote.
	said     string
	evidence string
	after    time.Duration
	location string
}

// refusedInReply is for an error that came inside a 200.
func (s *Service) refusedInReply(body []byte) *Fault { return s.refused(0, nil, body) }

func (s *Service) refused(status int, header http.Header, body []byte) *Fault {
	words, namedStatus := readError(body)
	r := refusal{
		status:   cmp.Or(status, namedStatus),
		said:     strings.ToLower(string(body)),
		evidence: s.evidence(status, words),
		after:    retryAfter(header, body),
		location: header.Get("Location"),
	}
	fault := s.classify(r)
	fault.after = r.after
	fault.said = r.said
	return fault
}

func (s *Service) evidence(status int, words string) string {
	if len(s.Key) >= 4 { // here even a short key is more likely echoed than meant as a word
		words = strings.ReplaceAll(words, s.Key, "[key]")
	}
	words = excerpt.Quote(s.Gateway.withoutValues(s.redact(words)))
	switch {
	case status == 0:
		return words
	case words == "":
		return fmt.Sprintf("HTTP %d", status)
	default:
		return fmt.Sprintf("HTTP %d: %s", status, words)
	}
}

// classify sorts a refusal into its kind. The order matters: a spent quota often
// has the status of a rate limit, and a filtered prompt that of a forbidden call.
func (s *Service) classify(r refusal) *Fault {
	at := s.Address()
	switch {
	case r.status == http.StatusUnauthorized, saysBadKey.MatchString(r.said):
		return s.faultf(BadKey,
			"%s refused the key (%s); %s", at, r.evidence, s.cureForKey())
	case r.meansQuota(s.Provider):
		return s.faultf(Quota,
			"the quota or credit at %s is spent (%s); top it up, wait for it to reset, or resume with another model", at, r.evidence)
	case r.status == http.StatusRequestEntityTooLarge, saysOverflow.MatchString(r.said):
		return s.overflow(r.evidence)
	case saysFiltered.MatchString(r.said):
		return s.faultf(Filtered,
			"the content filter at %s stopped the request (%s); reword the input, or use another model", at, r.evidence)
	case r.status == http.StatusForbidden:
		return s.faultf(BadKey,
			"%s does not allow this key to make the call (%s); check its permissions and your access to the model", at, r.evidence)
	case r.status == http.StatusTooManyRequests && strings.Contains(r.said, "request too large"):
		return s.faultf(RateLimited,
			"one request is more than %s allows this account in a minute (%s); lower --window or max_output_tokens, or use another model", at, r.evidence)
	case r.status == http.StatusTooManyRequests, r.status == http.StatusPaymentRequired, saysRate.MatchString(r.said):
		return s.passingFaultf(RateLimited,
			"%s is limiting the rate of calls (%s); wait a little, or lower --max-calls", at, r.evidence)
	case saysNoTools.MatchString(r.said):
		return s.faultf(NoTools, "%s refused the tools (%s)", at, r.evidence)
	case r.status == http.StatusNotFound, saysNoModel.MatchString(r.said):
		return s.faultf(NotFound,
			"%s does not know the model or the path (%s); `gatehouse doctor` lists its models, and a base URL often ends in /v1",
			at, r.evidence)
	case r.status/100 == 3:
		return s.faultf(Rejected,
			"%s redirects to %s, which is not followed; give that as the base URL if you trust it", at, excerpt.Quote(r.location))
	case r.blamesTheService():
		return s.passingFaultf(Overloaded, "%s is failing or overloaded (%s); try again later", at, r.evidence)
	default:
		fault := s.faultf(Rejected, "%s rejected the request (%s); `gatehouse doctor` tests the set-up", at, r.evidence)
		fault.opaque = r.status == http.StatusBadRequest
		return fault
	}
}

func (r refusal) meansQuota(p Provider) bool {
	if r.status < http.StatusInternalServerError && saysQuota.MatchString(r.said) {
		return true
	}
	if r.after != 0 {
		return false
	}
	// Anthropic's spend cap differs from its rate limit only in naming no time to come back.
	spendCap := r.status == http.StatusTooManyRequests && p.protocol == Messages
	return spendCap || r.status == http.StatusPaymentRequired
}

func (r refusal) blamesTheService() bool {
	if r.status < http.StatusBadRequest { // an error inside a 200
		return !saysRequest.MatchString(r.said)
	}
	return r.status == http.StatusRequestTimeout || r.status >= http.StatusInternalServerError
}

// A serviceError is an error body in any of the shapes that services send.
type serviceError struct {
	Error   json.RawMessage `json:"error"`
	Message string          `json:"message"`
	Detail  json.RawMessage `json:"detail"`
	Type    string          `json:"type"`
	Code    json.RawMessage `json:"code"`
	// Metadata is OpenRouter's, whose own message may say only that an upstream failed.
	Metadata json.RawMessage `json:"metadata"`
}

// upstream returns what the service behind a router said, or why it was not asked.
func (e serviceError) upstream() string {
	var metadata struct {
		Provider string          `json:"provider_name"`
		Raw      json.RawMessage `json:"raw"`
		Reasons  []string        `json:"reasons"`
	}
	_ = json.Unmarshal(e.Metadata, &metadata) // most errors have none
	words := strings.Join(metadata.Reasons, ", ")
	if present(metadata.Raw) {
		words, _ = readError(metadata.Raw)
	}
	if words == "" {
		return ""
	}
	return "; " + cmp.Or(metadata.Provider, "the upstream") + " said: " + words
}

// readError returns the words of an error body, and the status that it names if any.
func readError(body []byte) (words string, status int) {
	body = bytes.TrimSpace(body)
	var text string
	if err := json.Unmarshal(body, &text); err == nil {
		if json.Valid([]byte(text)) && startsJSON([]byte(text)) { // a router quotes its upstream's body
			return readError([]byte(text))
		}
		return text, 0
	}
	var list []json.RawMessage
	if err := json.Unmarshal(body, &list); err == nil && len(list) > 0 {
		return readError(list[0])
	}
	var object serviceError
	if err := json.Unmarshal(body, &object); err != nil {
		return htmlTag.ReplaceAllString(string(body), " "), 0
	}
	if present(object.Error) {
		return readError(object.Error)
	}
	status, _ = strconv.Atoi(strings.Trim(string(object.Code), `"`)) // 0 if the code is a word
	return cmp.Or(object.Message, string(object.Detail), string(body)) + object.upstream(), status
}

// retryAfter returns 0 if the service names no time.
func retryAfter(header http.Header, body []byte) time.Duration {
	const soonest = time.Millisecond
	if d, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return max(d, soonest)
	}
	if d, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		return max(d, soonest)
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(at), soonest)
	}
	if match := retryDelay.FindSubmatch(bytes.ToLower(body)); match != nil { // as Gemini sends it
		d, _ := time.ParseDuration(string(match[1])) // 0 if it is malformed
		return d
	}
	return 0
}

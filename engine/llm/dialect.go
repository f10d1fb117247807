package llm

import (
	"regexp"
	"strings"
)

// A dialect is how a service likes to be asked. The client learns it from refusals.
type dialect struct {
	protocol string
	// maxTokens limits a reply. With 0 the service's own limit holds.
	maxTokens int

	noSchema bool
	noTools  bool
	noUsage  bool
	noStream bool
}

// leastMaxTokens is as far as a reply limit is lowered.
const leastMaxTokens = 4096

var (
	wantsResponses = regexp.MustCompile(`v1/responses|responses api`)
	aboutSchema    = regexp.MustCompile(`response.?format|schema|output_config|structured.output|grammar|text\.format|requested parameters`)
	aboutStream    = regexp.MustCompile(`"param":\s*"stream"`)
	aboutTools     = regexp.MustCompile(`\btools?\b|tool_c|function|requested parameters`)
	aboutMaxTokens = regexp.MustCompile(`max_(completion_|output_)?tokens`)

	// lacksTools is about the model or its server, and not about one tool, argument or request.
	lacksTools = regexp.MustCompile(`(not|n't|no endpoints found that) support (tools|tool.(use|call)|functions|function.call)` +
		`|\b(tools|tool.(use|calls|calling)|function.(calls|calling))\W{0,3} (is |are )?(not (supported|enabled)|unsupported)` +
		`|enable-auto-tool-choice|--jinja`)
)

// adapt changes d to meet a refusal and says how, or returns "" if no change would help.
// No change is ever undone, so adapting comes to an end.
func (d *dialect) adapt(f *Fault, req Request) string {
	if !mayBeAboutTheRequest(f) {
		return ""
	}
	switch {
	case d.protocol == Chat && wantsResponses.MatchString(f.said):
		d.protocol = Responses
		return "this model needs the Responses API; asking there"
	case len(req.Tools) > 0 && lacksTools.MatchString(f.said):
		d.noTools = true
		return "this model cannot use tools"
	case !d.noUsage && strings.Contains(f.said, "stream_options"):
		d.noUsage = true
		return "the service cannot count tokens in a stream; asking without"
	case !d.noStream && d.protocol == Chat && aboutStream.MatchString(f.said):
		d.noStream = true
		return "the service will not stream this model; waiting for the whole reply"
	case d.maxTokens > leastMaxTokens && aboutMaxTokens.MatchString(f.said):
		d.maxTokens = max(d.maxTokens/4, leastMaxTokens)
		return "the model's replies are shorter than we allowed for; asking again"
	case d.sendsSchema(req) && aboutSchema.MatchString(f.said):
		d.noSchema = true
		return "the service rejects the schema; asking by prompt alone"
	default:
		return ""
	}
}

// mayBeAboutTheTools reports whether a request that was refused might pass without its tools.
func mayBeAboutTheTools(f *Fault, req Request) bool {
	return len(req.Tools) > 0 && !f.again && mayBeAboutTheRequest(f) && aboutTools.MatchString(f.said)
}

func mayBeAboutTheRequest(f *Fault) bool {
	switch f.Code {
	case Rejected, NotFound, NoTools:
		return true
	case Overloaded: // some servers report a schema that they cannot compile as their own failure
		return aboutSchema.MatchString(f.said)
	default:
		return false
	}
}

func (d *dialect) sendsSchema(req Request) bool { return req.Schema != nil && !d.noSchema }

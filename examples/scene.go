package examples

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/engine/llm"
)

// A scene is what a template may ask of the request. Scripts take the ids of
// requirements and claims from the prompt, so that they stay valid whatever the
// operator has answered, and whatever thought file they are run on.
type scene struct {
	key, prompt string
	// mayLook is true for the opening of a conversation in which the tools come before the reply.
	mayLook bool
}

var laterRequest = regexp.MustCompile(`/(repair|turn)/\d+$`)

// newScene gives a repair, a later turn and a conversation that was compacted the key of their first request.
func newScene(req llm.Request) scene {
	key := laterRequest.ReplaceAllString(req.Step, "")
	var prompt strings.Builder
	for _, m := range req.Messages {
		if m.Role == llm.User || m.Role == llm.Tool {
			prompt.WriteString(m.Content)
		}
	}
	return scene{
		key:     strings.TrimSuffix(key, "/compacted"),
		prompt:  prompt.String(),
		mayLook: key == req.Step && strings.Contains(prompt.String(), "You may look at the repository before you reply"),
	}
}

// An item is a numbered line of the prompt.
type item struct{ ID, text string }

func (i item) Says(words string) bool { return strings.Contains(i.text, words) }

// Words returns what follows the id.
func (i item) Words() string {
	_, words, _ := strings.Cut(i.text, ": ")
	return words
}

// items returns the matches of a pattern, whose one group is the id.
func items(pattern, text string) []item {
	var found []item
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, item{text: match[0], ID: match[1]})
	}
	return found
}

func ids(pattern, text string) []string {
	var found []string
	for _, i := range items(pattern, text) {
		found = append(found, i.ID)
	}
	return found
}

func firstID(pattern, text string) string {
	found := ids(pattern, text)
	if len(found) == 0 {
		return ""
	}
	return found[0]
}

// fromLast returns text from the last place where mark is, or all of it if there is none.
func fromLast(mark, text string) string {
	if at := strings.LastIndex(text, mark); at >= 0 {
		return text[at:]
	}
	return text
}

// Material returns the latest of that name, since a conversation may hold several.
func (s scene) Material(name string) string {
	opening := fmt.Sprintf("<material name=%q>", name)
	rest, found := strings.CutPrefix(fromLast(opening, s.prompt), opening)
	if !found {
		return ""
	}
	text, _, _ := strings.Cut(rest, "</material>")
	return strings.TrimSpace(text)
}

func (s scene) Says(name, words string) bool { return strings.Contains(s.Material(name), words) }

func (s scene) In(part string) bool    { return strings.Contains(s.key, part) }
func (s scene) Shows(name string) bool { return s.Material(name) != "" }

func (s scene) Has(words string) bool          { return strings.Contains(s.requirements(), words) }
func (s scene) ArtifactSays(words string) bool { return s.Says("artifact", words) }

func (s scene) Requirements() []item { return items(`(?m)^(R\d+) .*`, s.requirements()) }
func (s scene) Assumptions() []item  { return items(`(?m)^(A\d+): .*`, s.Material("assumptions")) }
func (s scene) Open() []string       { return ids(`"id": "(F\d+)"`, s.Material("open findings")) }

func (s scene) requirements() string {
	return s.Material("requirements") + "\n" + s.Material("later requirements")
}

func (s scene) OpenQuestions() []item {
	return items(`(?m)^(Q\d+): .*`, s.Material("open questions"))
}

// Findings returns those in the named material.
func (s scene) Findings(name string) []item { return items(`(?m)^(F\d+) \[.*`, s.Material(name)) }

// Asks reports whether the reply's schema has the field.
func (s scene) Asks(field string) bool {
	return strings.Contains(fromLast("# Reply\n", s.prompt), strconv.Quote(field)+":{")
}

// Unmapped returns the requirements that the reply is to give a row of the coverage map.
func (s scene) Unmapped() []item {
	if !s.Asks("entries") {
		return s.Requirements()
	}
	missing := strings.Split(firstID(`Rows are missing for (.*)\.`, s.prompt), ", ")
	return slices.DeleteFunc(s.Requirements(), func(r item) bool { return !slices.Contains(missing, r.ID) })
}

// About returns the words of a claim, or of the requirement that it is about.
func (s scene) About(claim item) string {
	_, text, _ := strings.Cut(claim.text, ": ")
	for _, r := range s.Requirements() {
		if r.ID == claim.ID {
			_, text, _ = strings.Cut(r.text, "] ")
		}
	}
	return text
}

func (s scene) Claims() []item {
	return items(`(?m)^- ([CR]\d+): .*`, fromLast("\n## Claims to test", s.prompt))
}

func (s scene) Candidate() string  { return firstID(`/candidate/(c\d+)`, s.key) }
func (s scene) SliceRound() string { return firstID(`/slices/(\d+)`, s.key) }
func (s scene) Seat() string       { return path.Base(strings.TrimSuffix(s.key, "/context/reply")) }
func (s scene) Advisory() bool     { return strings.HasPrefix(s.Seat(), "advisory") }
func (s scene) Completed() bool    { return s.Candidate() == "" }

// Flawed is true for the one reply that the scripted checker objects to.
func (s scene) Flawed() bool { return s.key == "design/1/elaborate" }

// SendLine returns the line that sends a webhook, if the prompt shows that it was read.
func (s scene) SendLine() string {
	if line := firstID(`(?m)^(\d+): +webhooks\.send`, s.Material("cited lines")); line != "" {
		return "parcelpost/shipments.py:" + line
	}
	if line := firstID(`(?m)^parcelpost/shipments\.py\n(\d+): +webhooks\.send`, s.prompt); line != "" { // a search found it
		return "parcelpost/shipments.py:" + line
	}
	return firstID(`(parcelpost/shipments\.py:\d+)(?:: webhooks\.send|")`, s.prompt)
}

func (s scene) Winner() string { return firstID(`Candidate (c\d+) goes forward`, s.prompt) }

// Donor returns a losing candidate to take a decision from, if there is one.
func (s scene) Donor() string {
	for _, id := range s.Ranked() {
		if id != s.Winner() {
			return id
		}
	}
	return firstID(`name="other candidate (c\d+)"`, s.prompt)
}

// Ranked returns the candidates, with those that follow the better script first.
func (s scene) Ranked() []string {
	var better, worse []string
	for _, id := range ids(`(?m)^# Candidate (c\d+)$`, s.Material("candidates")) {
		if even(id) {
			better = append(better, id)
		} else {
			worse = append(worse, id)
		}
	}
	slices.Sort(better)
	slices.Sort(worse)
	return append(better, worse...)
}

// Req returns, as JSON, the id of the requirement with these words, or else R1.
func (s scene) Req(words string) string {
	for _, r := range s.Requirements() {
		if r.Says(words) && !r.Says(", Problem") {
			return strconv.Quote(r.ID)
		}
	}
	return `"R1"`
}

func (s scene) Round() string      { return firstID(`round/(\d+)`, s.key) }
func (s scene) Plan() string       { return firstID(`plan/(\d+)`, s.key) }
func (s scene) Criteria() []string { return ids(`(?m)^- (AC\d+): `, s.Material("acceptance criteria")) }
func (s scene) RedLines() []string { return ids(`"id": (\d+)`, s.Material("red lines")) }

// Answers returns the operator's answers as a list.
func (s scene) Answers() string {
	var all []struct{ Title, Question, Answer string }
	_ = json.Unmarshal([]byte(s.Material("answers")), &all) // with none, the list is empty
	list := ""
	for _, a := range all {
		list += "- " + strings.TrimSuffix(a.Title+a.Question, "?") + ": " + a.Answer + "\n"
	}
	return list
}

// StatementsThatSay returns the ids of the statements whose answer has the words.
func (s scene) StatementsThatSay(words string) []string {
	var all []struct{ ID, Answer string }
	_ = json.Unmarshal([]byte(s.Material("statements")), &all) // with none, the list is empty
	var found []string
	for _, statement := range all {
		if strings.Contains(statement.Answer, words) {
			found = append(found, statement.ID)
		}
	}
	return found
}

type issue struct{ ID, Section, Status, Ruling string }

// Issues returns those of the latest turn. A review that is given none has no such material.
func (s scene) Issues(name string) []issue {
	latestTurn := scene{key: s.key, prompt: fromLast("## Review this version", s.prompt)}
	var all []issue
	_ = json.Unmarshal([]byte(latestTurn.Material(name)), &all)
	return all
}

func (s scene) Rulings() string {
	text := ""
	for _, i := range s.Issues("issues") {
		text += i.Ruling + " "
	}
	return text
}

// Others returns the letters of the approaches other than the one that a seat backs, which is A or B.
func (s scene) Others(backsB bool) []string {
	own := "A"
	if backsB {
		own = "B"
	}
	letters := ids(`(?m)^([A-Z]): `, s.Material("approaches"))
	return slices.DeleteFunc(letters, func(letter string) bool { return letter == own })
}

func (s scene) Present() []string {
	return strings.Split(firstID(`The seats present are: ([^.]*)\.`, s.prompt), ", ")
}

func (s scene) Disputes() bool {
	return slices.ContainsFunc(s.Issues("answered issues"), func(i issue) bool { return i.Status == "wontfix" })
}

package designdoc

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/store/format/markdown"
)

// A PR is one pull request of the plan.
type PR struct {
	Number      int      `json:"number" jsonschema:"1, 2 and so on"`
	Title       string   `json:"title"`
	Files       []string `json:"files" jsonschema:"the files that it changes or adds, each a path from the project's top"`
	DependsOn   []int    `json:"depends_on" jsonschema:"the numbers of those that must merge first"`
	Description string   `json:"description" jsonschema:"what changes, and why it is safe to merge alone"`
	Acceptance  string   `json:"acceptance,omitempty" jsonschema:"how to tell that it is done: a command in backticks or a thing to observe, and the result to expect"`
}

// PlanText returns the body of that section.
func PlanText(all []PR) string {
	var p markdown.Page
	for _, pr := range all {
		var after []string
		for _, n := range pr.DependsOn {
			after = append(after, fmt.Sprintf("PR %d", n))
		}
		p.Heading(3, fmt.Sprintf("PR %d: %s", pr.Number, pr.Title))
		items := []string{
			"**Files**: " + cmp.Or(strings.Join(pr.Files, ", "), "none"),
			"**Dependencies**: " + cmp.Or(strings.Join(after, ", "), "none"),
			"**Description**: " + pr.Description,
		}
		if pr.Acceptance != "" {
			items = append(items, "**Acceptance**: "+pr.Acceptance)
		}
		p.Items(items)
	}
	return p.String()
}

var (
	prHead   = regexp.MustCompile(`(?i)^[*_\s]*(?:(?:PR|pull request)[\s#-]*(\d{1,4})|(\d{1,4})\s*[.):])[*_]*\s*[:.)—–-]*\s*(.*)$`)
	prLabel  = regexp.MustCompile(`(?i)^(?:- )?[*_]*(pr title|title|files?|components?|depend|brief desc|desc|acceptance)[^:*]{0,30}[*_]*:[*_]*\s*(.*)$`)
	inlineOn = regexp.MustCompile(`(?i)\bdepends on:?\s+((?:PRs?|#|and|\d|[\s,&–-])+)`)
	aside    = regexp.MustCompile(`\([^)]*\)|[;.]\s.*`)
	numbers  = regexp.MustCompile(`(?i)(\d{1,4})(?:\s*(?:[-–]|to|through)\s*(?:PR[\s#-]*)?(\d{1,4}))?`)
)

// PRs returns the plan, however it is laid out.
func (d Document) PRs() []PR {
	s, _ := d.Section(PRPlan)
	all := []PR{}
	for i, it := range readItems(s.Lines) {
		all = append(all, it.pullRequest(i+1))
	}
	return all
}

// pullRequest numbers an item by its position if it gives no number of its own.
func (it item) pullRequest(position int) PR {
	pr := PR{Number: position, Title: it.text, Files: []string{}, DependsOn: []int{}}
	number := it.number
	if m := prHead.FindStringSubmatch(it.text); m != nil {
		number = cmp.Or(m[1], m[2]) // "PR 1" or "1."
		pr.Title = m[3]
	}
	if number != "" {
		pr.Number, _ = strconv.Atoi(number)
	}
	if m := inlineOn.FindStringSubmatch(pr.Title); m != nil {
		pr.DependsOn = dependencies(m[1])
	}
	if prLabel.MatchString(pr.Title) {
		pr.read(pr.Title)
	}
	for _, line := range it.lines {
		pr.read(line)
	}
	pr.Title = strings.TrimSpace(strings.ReplaceAll(pr.Title, "**", ""))
	return pr
}

// read takes in one line. One without a label is part of the description.
func (pr *PR) read(line string) {
	label := "desc"
	value := strings.TrimPrefix(line, "- ")
	if m := prLabel.FindStringSubmatch(line); m != nil {
		label = strings.ToLower(m[1])
		value = m[2]
	}
	switch {
	case strings.HasSuffix(label, "title"):
		pr.Title = value
	case label == "depend":
		pr.DependsOn = dependencies(value)
	case label == "acceptance":
		pr.Acceptance = strings.TrimSpace(pr.Acceptance + " " + value)
	case strings.HasSuffix(label, "desc"):
		pr.Description = strings.TrimSpace(pr.Description + " " + value)
	default:
		pr.Files = append(pr.Files, files(value)...)
	}
}

func files(text string) []string {
	if noItem.MatchString(text) {
		return nil
	}
	var all []string
	for file := range strings.SplitSeq(text, ",") {
		file = strings.Trim(file, " `")
		if file != "" {
			all = append(all, file)
		}
	}
	return all
}

// dependencies reads "PRs 1-4" and "None (base)". What is in brackets is an aside.
func dependencies(text string) []int {
	after := []int{}
	if noItem.MatchString(text) {
		return after
	}
	for _, m := range numbers.FindAllStringSubmatch(aside.ReplaceAllString(text, ""), -1) {
		from, _ := strconv.Atoi(m[1])
		to, _ := strconv.Atoi(cmp.Or(m[2], m[1]))
		for n := from; n <= max(to, from); n++ {
			after = append(after, n)
		}
	}
	slices.Sort(after)
	return slices.Compact(after)
}

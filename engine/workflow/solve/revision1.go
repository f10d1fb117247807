package solve

import (
	"path"
	"regexp"
	"strings"

	"gatehouse/internal/workflow/shared/policy"
)

// revision1 is the workflow as version 0.1.0 had it.
func revision1() revision {
	return revision{
		Policy:        policy.First(),
		steps:         (*session).solve,
		openWorkspace: openWorkspace1,
		turns:         20,
		toolCalls:     60,
		newKit:        newKit1,
		judgedBytes:   100 << 10,
		rubric:        rubric1,
		risks:         risks1,
		shellSyntax:   ";&|<>`$(){}\\\n",
		words:         words1,
	}
}

var rubric1 = rubric{
	least: 50,
	currency: dimension{weight: 0.20, ratings: []rating{
		{name: "under 3 months", points: 100},
		{name: "under a year", points: 70},
		{name: "under 2 years", points: 40},
		{name: "older", points: 10},
	}},
	relevance: dimension{weight: 0.25, ratings: []rating{
		{name: "direct", points: 100},
		{name: "related", points: 70},
		{name: "tangential", points: 30},
	}},
	authority: dimension{weight: 0.25, ratings: []rating{
		{name: "official documentation", points: 100},
		{name: "official repository", points: 85},
		{name: "known expert", points: 70},
		{name: "curated community", points: 50},
		{name: "blog or forum", points: 30},
		{name: "unverified", points: 0},
	}},
	accuracy: dimension{weight: 0.20, ratings: []rating{
		{name: "cross-verified", points: 100},
		{name: "single source", points: 60},
		{name: "unverified", points: 30},
	}},
	purpose: dimension{weight: 0.10, ratings: []rating{
		{name: "educational", points: 100},
		{name: "informational", points: 80},
		{name: "commercial", points: 40},
	}},
}

var risks1 = riskRules{
	secret: secret1,
	verifier: regexp.MustCompile(`(?i)(^|/)(tests?|specs?|__tests__|testdata|e2e|\.github|\.circleci|\.ci|\.husky)/` +
		`|(^|/)test_[^/]*$|[._-](tests?|spec)\.[a-z]+$|(^|/)(tests?|check|verify)\.[a-z]+$` +
		`|(^|/)(conftest\.py|sitecustomize\.py|pytest\.ini|tox\.ini|setup\.cfg|noxfile\.py|(gnu)?makefile|justfile|jenkinsfile` +
		`|\.gitlab-ci\.yml|\.gitignore|\.gitattributes|\.gatehouse\.toml|\.pre-commit-config\.yaml` +
		`|\.flake8|\.pylintrc|\.?ruff\.toml|mypy\.ini|\.?clippy\.toml|\.golangci\.\w+|\.eslint[^/]*|\.prettier[^/]*` +
		`|tsconfig[^/]*\.json|(eslint|jest|vitest|playwright)\.config\.\w+)$`),
	sensitive: regexp.MustCompile(`(?i)(^|[/._-])` +
		`(o?auth[nz]?|authentication|authorization|crypto?|secrets?|credentials?|signing|passwords?|keystore)([/._-]|$)`),
	executed: regexp.MustCompile(`(?:^|[;&|(]\s*|\b(?:sh|bash|zsh|python3?|node|ruby|perl|source)\s+(?:-\w+\s+)*)["']?(?P<file>[\w./-]+)`),
	manifests: map[string]*regexp.Regexp{
		"package.json":   regexp.MustCompile(`\b(npm|yarn|pnpm|bun)\b`),
		"pyproject.toml": regexp.MustCompile(`\b(pytest|ruff|mypy|tox)\b`),
	},
}

var (
	secretFolder1 = regexp.MustCompile(`(^|/)\.(git|gatehouse|ssh|aws|gnupg|kube|docker|azure)(/|$)`)
	secretFile1   = regexp.MustCompile(`^(\.env([._-].*)?|.*\.env|\.envrc|\.dev\.vars|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|kubeconfig` +
		`|id_(rsa|dsa|ecdsa|ed25519).*|(.*[._-])?(secrets?|credentials?)(\.(json|ya?ml|toml|ini|txt|xml|csv|properties|enc))?|service[_-]?account.*\.json` +
		`|.*\.(pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|tfvars|tfstate(\..*)?))$`)
)

// secret1 keeps to the names that revision 1 knew, however many more are kept back from
// the models: an edit that was made unasked cannot wait at a gate in replay.
func secret1(name string) bool {
	name = strings.ToLower(name)
	return secretFile1.MatchString(path.Base(name)) || strings.Contains(name, ".") && secretFolder1.MatchString(name)
}

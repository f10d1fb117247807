package secret

import (
	"fmt"
	"strings"
	"testing"
)

func TestNamesThatAreKeptBack(t *testing.T) {
	for kind, names := range map[string]string{
		"environments": `.env .env.local app/.ENV.production prod.env app.env.prod env.production .envrc .envrc.local .dev.vars .flaskenv`,
		"copies": `.env~ #.env# .#.env .env.swp .secrets.yaml.swp secrets.yaml.bak secrets.yaml.~2~ credentials.json.orig
			server.key.old id_rsa.bak .npmrc~ .netrc.2024-01-31 prod.env.backup.1 secrets_old.yml secrets.tar.gz credentials(1).json`,
		"infixes": `secrets.prod.yaml credentials.prod.json prod.secrets.toml secrets-eu.yml app-secret.yaml secrets.production
			db_password.txt db_password_prod api_key.txt appsettings.secrets.json credentials.yml.enc .npmrc.ci .secrets`,
		"folders": `secrets/db_password.txt secrets/db deploy/secrets/prod/app.yaml .secrets/x credentials/gcp.json
			prod-secrets/a.conf secrets/notes.md .ssh/config home/.aws/config .git/config`,
		"clouds": `terraform.tfvars.json prod.auto.tfvars terraform.tfstate.backup .terraformrc credentials.tfrc.json kubeconfig.yaml
			prod.kubeconfig service-account.json gcp-key.json application_default_credentials.json client_secret_12.apps.json
			app-firebase-adminsdk-x1.json admin_accessKeys.csv .s3cfg .boto .dockercfg .vault-token local.settings.json`,
		"tools": `.npmrc .yarnrc.yml .pypirc pip.conf auth.json .m2/settings.xml NuGet.Config .gem/credentials .cargo/credentials.toml
			.bundle/config .config/gh/hosts.yml .my.cnf .pgpass .git-credentials wp-config.php`,
		"keys": `server.PEM config/master.key id_ed25519 deploy_rsa ssh_host_rsa_key AuthKey.p8 release.keystore client.ovpn`,
	} {
		for name := range strings.FieldsSeq(names) {
			if Named(name) == "" {
				t.Errorf("%s: %s is on show", kind, name)
			}
		}
	}
}

func TestNamesThatStayOnShow(t *testing.T) {
	const names = `secrets.go app/secrets.py secrets_test.go secrets.go.orig credentials/provider.go credentials/README.md
		pkg/secrets/store.ts secrets/package.json secrets/__pycache__/a.pyc secrets/go.mod build/credentials.o libsecret.so
		docs/secrets.md docs/secrets/rotation.md Thoughts/secrets_THOUGHT.md templates/password_reset.txt tokens.json
		.github/workflows/secrets-scan.yml env.go src/env.d.ts environment.yml keys.go key.go monkey.json hotkeys.json
		secretary.txt main.tf config.yaml settings.xml .gitignore .gatehouse.toml .gatehouse.d/personas/a.md Makefile 2024`
	for name := range strings.FieldsSeq(names) {
		if why := Named(name); why != "" {
			t.Errorf("%s is kept back: %s", name, why)
		}
	}
}

func TestPatternsMatchAsGitsDo(t *testing.T) {
	for _, c := range []struct{ pattern, covered, spared string }{
		{pattern: "*.sql", covered: "a.sql db/deep/B.SQL a.sql/x", spared: "a.sqlite"},
		{pattern: "private", covered: "private a/private a/private/b/c", spared: "privateer a/not-private"},
		{pattern: "private/", covered: "private/a a/private/b/c", spared: "private a/private"},
		{pattern: "/notes.txt", covered: "notes.txt", spared: "a/notes.txt"},
		{pattern: "config/*.yaml", covered: "config/a.yaml", spared: "a/config/a.yaml config/b/a.yaml"},
		{pattern: "./config/", covered: "config/a", spared: "a/config/a"},
		{pattern: "a/**/z", covered: "a/z a/b/c/z a/b/z/x", spared: "b/a/z"},
		{pattern: "data/**", covered: "data/a data/a/b", spared: "database/a"},
		{pattern: "dump-[0-9]?", covered: "dump-1a", spared: "dump-aa"},
		{pattern: "{a,b}", covered: "{a,b}", spared: "a"},
	} {
		if err := CheckPattern(c.pattern); err != nil {
			t.Errorf("%s: %v", c.pattern, err)
		}
		for name := range strings.FieldsSeq(c.covered) {
			if Matching([]string{"other", c.pattern}, name) != c.pattern {
				t.Errorf("%s does not cover %s", c.pattern, name)
			}
		}
		for name := range strings.FieldsSeq(c.spared) {
			if Matching([]string{c.pattern}, name) != "" {
				t.Errorf("%s covers %s", c.pattern, name)
			}
		}
	}
}

func TestPatternsThatAreRefused(t *testing.T) {
	for _, pattern := range []string{"", " / ", "!.env", "a\nb", "../x", "a[", `a\`} {
		if CheckPattern(pattern) == nil {
			t.Errorf("%q is taken", pattern)
		}
	}
}

// BenchmarkNames times 20,000 paths, with three of the operator's patterns.
func BenchmarkNames(b *testing.B) {
	var paths []string
	for i := range 20_000 {
		paths = append(paths, fmt.Sprintf("services/billing%d/internal/handler_%d.%s", i/100, i, []string{"go", "json"}[i%2]))
	}
	patterns := []string{"*.sql", "private/", "config/**/*.yaml"}
	for b.Loop() {
		for _, path := range paths {
			Named(path)
			Matching(patterns, path)
		}
	}
}

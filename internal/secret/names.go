package secret

import (
	"path"
	"slices"
	"strings"

	"gatehouse/internal/wordset"
)

// All names here are in lower case.
var (
	// Nothing in one of these is shown, not even source.
	privateFolders = wordset.Of(`.git .gatehouse .ssh .aws .gnupg .kube .docker .azure .gcloud .oci .aliyun .password-store`)

	credentialFiles = wordset.Of(`.envrc .flaskenv .dev.vars .netrc _netrc .npmrc .pypirc .pgpass pgpass.conf .pg_service.conf
		.htpasswd htpasswd .htdigest .git-credentials .gitcookies .dockercfg .dockerconfigjson .s3cfg .boto .passwd-s3fs
		.my.cnf .mylogin.cnf .terraformrc terraform.rc .vault-token .vault_pass .vault-pass .vault_pass.txt .vaultpass
		.databrickscfg .sentryclirc .authinfo .msmtprc .fetchmailrc .yarnrc.yml .bundle/config .m2/settings.xml
		settings-security.xml .gradle/gradle.properties nuget.config pip.conf auth.json auth.toml rclone.conf
		gh/hosts.yml doctl/config.yaml .config/hub sops/age/keys.txt accesstokens.json access_tokens.db token.json token.pickle
		.tokens key.json keyfile.json sa.json local.settings.json wp-config.php key.properties keystore.properties
		signing.properties admin.conf etc/shadow .bash_history .zsh_history .psql_history .mysql_history .python_history`)

	keyExtensions = wordset.Of(`pem key p8 p12 pfx pkcs8 pkcs12 pk8 jks jceks bks keystore ppk kdb kdbx keychain keytab ovpn
		publishsettings kubeconfig tfvars tfstate env secret secrets`)

	// A name that ends in one of these words is for secrets, if the file holds data.
	secretWords = wordset.Of(`secret secrets credential credentials creds password passwords passwd passphrase
		apikey apikeys kubeconfig privatekey privkey serviceaccountkey`)
	secretPhrases = wordset.Of(`api-key api-keys access-key access-keys secret-key private-key account-key sa-key master-key
		deploy-key signing-key api-token access-token auth-token refresh-token bot-token vault-pass db-pass`)

	secretFolders = wordset.Of(`secret secrets credential credentials creds passwords`)

	environments = wordset.Of(`prod production prd dev development stage staging stg test testing qa uat ci local live
		sandbox preview default example sample template dist override private new old backup copy`)

	dataExtensions = wordset.Of(`json jsonc json5 yaml yml toml ini cfg conf config cnf txt text xml csv tsv xls xlsx
		properties plist xcconfig hcl edn dat db sqlite enc`)

	// These are programs, and what is built from them. A sandbox that masked one would break the build.
	sourceExtensions = wordset.Of(`go mod sum py pyi pyc pyx js mjs cjs jsx ts mts cts tsx map vue svelte astro rb erb rake php
		java class jar kt kts scala groovy gradle clj cljs cs csproj fs vb swift m mm c h cc cpp cxx hh hpp s o a d so dll
		dylib exe wasm rs rlib rmeta zig nim dart ex exs erl hrl beam hs ml mli lua pl pm r jl sh bash zsh fish ps1 bat
		sql proto graphql tf bicep nix bzl bazel cmake mk html htm css scss less svg png jpg gif ico`)
	proseExtensions = wordset.Of(`md mdx markdown rst adoc`)
	// These describe a package, whatever its folder is called.
	packageFiles = wordset.Of(`readme license changelog makefile dockerfile build owners cmakelists.txt package.json
		tsconfig.json cargo.toml pyproject.toml pom.xml py.typed .gitignore .gitkeep .keep`)

	// copyEnding is what editors, backups, dates and packing add to a name.
	copyEnding = lazy(`(?:[~#]+|\.~\d+~|[._ -](?:bak|bk|bkp|backup|old|orig|original|save|saved|prev|copy|tmp|temp|sw[a-p]|rej` +
		`|disabled|rpmsave|dpkg-old|gz|bz2|xz|zip|tar|tgz|gpg|age|b64|base64|example|sample|template|dist)\d*|[._ -]\d+| ?\(\d+\))$`)
	envFile    = lazy(`^\.env(?:rc)?(?:[._-]|$)|^\.dev\.vars\.`)
	sshKey     = lazy(`^\.?id_(?:rsa|dsa|ecdsa|ed25519)|_(?:rsa|dsa|ecdsa|ed25519)(?:_key)?$`)
	accountKey = lazy(`(?:service[_-]?account|client_secret|firebase-adminsdk|[_-]key\b).*\.json$`)
)

// Named returns why a file's path keeps it from the models, or "" if it does not. The path
// has forward slashes, and starts at the top of the project.
func Named(file string) string {
	file = strings.ToLower(file)
	parts := strings.Split(file, "/")
	if i := slices.IndexFunc(parts, privateFolders.Has); i >= 0 {
		return "it is in " + parts[i]
	}
	folder, name := path.Split(file)
	names := withOriginals(name)
	for _, name := range names {
		if why := namedFile(folder, name); why != "" {
			return why
		}
	}
	inSecretFolder := slices.ContainsFunc(parts[:len(parts)-1], isSecretFolder)
	if inSecretFolder && !belongsToPackage(folder, names[len(names)-1]) {
		return "it is in a folder of secrets, and is not source"
	}
	return ""
}

// withOriginals returns a name, and then each that it may be a copy of.
func withOriginals(name string) []string {
	names := []string{name}
	// Emacs puts these before the name of a lock or an autosave.
	name = strings.TrimPrefix(strings.TrimPrefix(name, ".#"), "#")
	for name != "" {
		if name != names[len(names)-1] {
			names = append(names, name)
		}
		ending := copyEnding().FindStringIndex(name)
		if ending == nil {
			break
		}
		name = name[:ending[0]]
	}
	return names
}

func namedFile(folder, name string) string {
	stem, extension := splitExtension(name)
	switch {
	case envFile().MatchString(name):
		return "it is named as a file of environment variables is"
	case isCredentialFile(folder + name):
		return "a tool keeps its credentials under this name"
	case sourceExtensions.Has(extension) || proseExtensions.Has(extension):
		return ""
	case hasKeyExtension(name) || sshKey().MatchString(name) || accountKey().MatchString(name):
		return "it is named as a file of keys or private settings is"
	case strings.HasPrefix(folder, ".github/workflows/"):
		return ""
	case dataExtensions.Has(extension) && speaksOfSecrets(stem):
		return "its name says that it holds secrets"
	case (extension == "" || environments.Has(extension) || secretWords.Has(extension)) && speaksOfSecrets(name):
		return "its name says that it holds secrets"
	}
	return ""
}

// splitExtension takes the dot that hides a file for part of its stem.
func splitExtension(name string) (stem, extension string) {
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 {
		return name, ""
	}
	return name[:dot], name[dot+1:]
}

// isCredentialFile tries the name with each number of the folders before it, and without an
// environment after it.
func isCredentialFile(file string) bool {
	if stem, extension := splitExtension(file); environments.Has(extension) {
		file = stem
	}
	for found := true; found; {
		if credentialFiles.Has(file) {
			return true
		}
		_, file, found = strings.Cut(file, "/")
	}
	return false
}

// hasKeyExtension looks past a format or an environment, as in terraform.tfvars.json and app.env.prod.
func hasKeyExtension(name string) bool {
	for _, extension := range slices.Backward(strings.Split(name, ".")[1:]) {
		if keyExtensions.Has(extension) {
			return true
		}
		if !dataExtensions.Has(extension) && !environments.Has(extension) {
			return false
		}
	}
	stem, extension := splitExtension(name)
	return stem == "env" && environments.Has(extension)
}

// speaksOfSecrets reports whether a part of a name, between its dots, has secrets for its
// subject. db_password_prod and secrets-eu do, and password_reset does not.
func speaksOfSecrets(stem string) bool {
	for part := range strings.SplitSeq(stem, ".") {
		words := subject(part)
		last := len(words) - 1
		switch {
		case last < 0:
		case secretWords.Has(words[last]), words[0] == "secrets", words[0] == "credentials", words[0] == "kubeconfig":
			return true
		case last > 0 && secretPhrases.Has(words[last-1]+"-"+words[last]):
			return true
		case strings.HasSuffix(part, "secrets"), strings.HasSuffix(part, "credentials"), strings.HasSuffix(part, "accesskeys"):
			return true
		}
	}
	return false
}

// subject returns the words of a name, without numbers and environments.
func subject(name string) []string {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("._- ()"+digits, r) })
	return slices.DeleteFunc(words, environments.Has)
}

func isSecretFolder(name string) bool {
	if !strings.Contains(name, "cre") && !strings.Contains(name, "password") {
		return false // as most do not, which spares splitting them
	}
	words := subject(strings.TrimSuffix(name, ".d"))
	if len(words) == 0 {
		return false
	}
	return secretFolders.Has(words[len(words)-1])
}

// belongsToPackage reports whether a file is one that a package or a manual about secrets has.
func belongsToPackage(folder, name string) bool {
	stem, extension := splitExtension(name)
	inManual := strings.Contains("/"+folder, "/docs/") || strings.Contains("/"+folder, "/doc/")
	if proseExtensions.Has(extension) {
		return inManual || packageFiles.Has(stem)
	}
	return sourceExtensions.Has(extension) || packageFiles.Has(name)
}

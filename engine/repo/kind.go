package repo

import (
	"path"
	"slices"
	"strings"

	"gatehouse/internal/wordset"
)

// A kind is what a file is for, as far as its path tells. When space is short, the earlier
// kinds get it.
type kind int

const (
	source kind = iota
	// support is settings, build files, migrations and whatever else is not known.
	support
	test
	doc
	translation
	asset
	// generated includes lock files.
	generated
	vendored
	kindCount
)

func (k kind) String() string {
	return [kindCount]string{"source", "other", "test", "doc", "translation", "asset", "generated", "vendored"}[k]
}

var (
	codeExtensions = wordset.Of(`.go .py .pyi .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .rs .java .kt .kts .scala
		.groovy .cs .fs .rb .rake .php .c .h .cc .cpp .cxx .hh .hpp .m .mm .swift .dart .ex .exs .erl .hs .ml .clj .lua .pl .pm
		.r .jl .zig .nim .sql .proto .graphql .prisma .sh .bash .ps1 .tf`)
	templateExtensions    = wordset.Of(`.html .htm .tmpl .gohtml .erb .haml .jinja .j2 .twig .hbs .ejs .cshtml .razor .heex`)
	docExtensions         = wordset.Of(`.md .mdx .markdown .rst .adoc .txt .tex`)
	translationExtensions = wordset.Of(`.po .pot .xlf .xliff .arb .strings .resx .ftl`)
	assetExtensions       = wordset.Of(`.svg .css .scss .sass .less .csv .tsv`)
	binaryExtensions      = wordset.Of(`.png .jpg .jpeg .gif .webp .avif .ico .icns .bmp .psd .pdf .woff .woff2 .ttf .otf .eot .mp3 .mp4
		.ogg .wav .webm .mov .zip .gz .xz .bz2 .tar .jar .class .pyc .mo .wasm .so .dll .dylib .exe .sqlite .sqlite3`)

	vendoredFolders    = wordset.Of(`vendor vendored node_modules third_party third-party thirdparty bower_components site-packages pods`)
	generatedFolders   = wordset.Of(`dist generated __generated__ __snapshots__`)
	fixtureFolders     = wordset.Of(`testdata fixtures __fixtures__`)
	testFolders        = wordset.Of(`test tests __tests__ __mocks__ spec e2e tests_e2e e2e_tests cypress`)
	docFolders         = wordset.Of(`doc docs documentation examples`)
	translationFolders = wordset.Of(`locale locales i18n l10n lang langs translations`)
	migrationFolders   = wordset.Of(`migrations migrate`)

	lockFiles        = wordset.Of(`package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum packages.lock.json`)
	buildLists       = wordset.Of(`cmakelists.txt requirements.txt`)
	generatedEndings = strings.Fields(`.lock .min.js .min.css .map .snap .pb.go .pb.cc .pb.h _pb2.py _pb2_grpc.py .gen.go _gen.go
		_generated.go .generated.ts .g.dart .designer.cs`)
	testEndings = strings.Fields(`_test _tests _spec .test .spec .cy Test Tests`)
)

func kindOf(name string) kind {
	lower := strings.ToLower(name)
	folder, base := path.Split(lower)
	extension := path.Ext(base)
	folders := strings.Split(folder, "/")
	in := func(names wordset.Set) bool { return slices.ContainsFunc(folders, names.Has) }
	isCode := codeExtensions.Has(extension)
	switch {
	case in(vendoredFolders):
		return vendored
	case in(generatedFolders) || lockFiles.Has(base) || endsWithAny(base, generatedEndings):
		return generated
	case in(testFolders) || in(fixtureFolders) || isCode && namedAsTest(path.Base(name)):
		return test
	case translationExtensions.Has(extension) || in(translationFolders) && !isCode:
		return translation
	case assetExtensions.Has(extension) || binaryExtensions.Has(extension):
		return asset
	// Further down, a folder of code that is called docs is a feature of the product.
	case docFolders.Has(folders[0]) || in(docFolders) && !isCode:
		return doc
	case docExtensions.Has(extension) && !buildLists.Has(base):
		return doc
	case (isCode || templateExtensions.Has(extension)) && !in(migrationFolders):
		return source
	}
	return support
}

func namedAsTest(base string) bool {
	stem := strings.TrimSuffix(base, path.Ext(base))
	return strings.HasPrefix(stem, "test_") || stem == "conftest" || stem == "tests" || endsWithAny(stem, testEndings)
}

func endsWithAny(text string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// byKind sorts files into their kinds, and keeps their order within each.
func byKind(files []string) (kinds [kindCount][]string) {
	for _, name := range files {
		k := kindOf(name)
		kinds[k] = append(kinds[k], name)
	}
	return kinds
}

func sourceFirst(files []string) []string {
	kinds := byKind(files)
	return slices.Concat(kinds[:]...)
}

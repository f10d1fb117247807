package repo

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// In the patterns below, NAME is the name that is defined, and a space is any run of spaces.
var shorthand = strings.NewReplacer(
	"NAME", `([\pL_$][\pL\pN_$]*)`,
	"MODIFIERS", `(?:(?:@\w+|export|default|declare|public|private|protected|internal|static|final|abstract|sealed|open|override|`+
		`virtual|partial|readonly|async|suspend|inline|data|enum|annotation|value|const|lateinit|operator|get|set)\s+)*`,
	"VISIBILITY", `(?:pub(?:\([^)]*\))?\s+)?`,
	// A TYPE is one or more words before a name, as in "static Map<String, int[]> ".
	"TYPE", `(?:[A-Za-z_@][\w.:]*(?:<[^()=]*>)?[\[\]?]*[\s*&]+)+`,
	" ", `\s+`,
)

func forms(expressions ...string) []*regexp.Regexp {
	var compiled []*regexp.Regexp
	for _, expression := range expressions {
		compiled = append(compiled, regexp.MustCompile(shorthand.Replace(expression)))
	}
	return compiled
}

// sqlObject counts in every language, since a schema is often a string in a program.
const sqlObject = `(?i)\bcreate (?:or replace )?(?:(?:unique|temp|temporary|virtual|materialized) )?` +
	`(?:table|view|index|function|procedure|trigger|type|sequence) (?:if not exists )?(?:\S+\.)?["\x60\[]?NAME`

// grammars holds each language under its extensions. The one under "" is for all other code.
func grammars() map[string]language {
	return map[string]language{
		".go": {
			functions:  forms(`^func (?:\([^)]*\)\s*)?NAME`),
			containers: forms(`^\s*type NAME`, `^\s+NAME (?:struct|interface)\s*\{$`, `^(?:const|var|type) \(()`),
			members:    forms(`^(?:var|const) NAME`, `^\s+NAME(?:[\s,(]|$)`),
		},
		".py .pyi": {
			functions:  forms(`^\s*(?:async )?def NAME`),
			containers: forms(`^\s*class NAME`),
			members:    forms(`^\s*NAME\s*(?::\s*\S|=[^=])`),
		},
		".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro": {
			functions: forms(
				`^\s*MODIFIERSfunction[\s*]+NAME`,
				`^\s*MODIFIERS(?:(?:let|var) |[\w.]+\.)?NAME\s*(?::[^=]+)?=\s+(?:async\s*)?(?:function\b|(?:\([^()]*\)(?::[^=]+)?|\w+)\s*=>)`,
				`^\s+NAME: (?:async )?function\b`,
				`^\s+MODIFIERS[*#]?NAME(?:<[^()]*>)?\([^()'"]*\)(?::[^{]+)?\s*\{$`,
			),
			containers: forms(`^\s*MODIFIERS(?:class|interface|enum|namespace) NAME`, `^\s*MODIFIERStype NAME\s*[<=]`),
			members:    forms(`^\s*MODIFIERS(?:const|let|var) NAME`, `^\s+MODIFIERS#?NAME[?!]?\s*[:=(<,;]`),
		},
		".rs": {
			functions: forms(`^\s*VISIBILITY(?:(?:const|async|unsafe|extern|"C") )*fn NAME`, `^\s*macro_rules! NAME`),
			containers: forms(
				`^\s*VISIBILITY(?:unsafe )?(?:struct|enum|union|trait|type|mod) NAME`,
				`^\s*impl\b()`,
			),
			members: forms(`^\s*VISIBILITY(?:const|static) (?:mut )?NAME`, `^\s+VISIBILITYNAME\s*(?:[:,({=]|$)`),
		},
		".java .cs": {
			containers: forms(`^\s*MODIFIERS(?:class|@?interface|enum|struct|record(?: struct| class)?|namespace) NAME`),
			members:    forms(`^\s+(?:<[^()]*> )?TYPE(?:<[^()]*> TYPE)?NAME(?:<[^()]*>)?\s*(?:[(=;{]|$)`, `^\s+NAME\s*(?:[,;(=]|$)`),
		},
		".kt .kts": {
			functions:  forms(`^\s*MODIFIERSfun (?:<[^()]*> )?(?:[\w.<>?]+\.)?NAME\s*\(`),
			containers: forms(`^\s*MODIFIERS(?:class|(?:fun )?interface|object|typealias) NAME`, `^\s*MODIFIERScompanion object()`),
			members:    forms(`^\s*MODIFIERS(?:val|var) NAME`, `^\s+([A-Z][A-Z0-9_]*)\s*(?:[,;(]|$)`),
		},
		".rb .rake": {
			functions:  forms(`^\s*(?:(?:private|protected) )?def (?:self\.)?NAME`),
			containers: forms(`^\s*(?:class|module) (?:\w+::)*NAME`),
			members:    forms(`^\s*NAME\s*=[^=~]`, `^\s*(?:attr_\w+|scope|has_many|has_one|belongs_to) :NAME`),
		},
		".php": {
			functions:  forms(`^\s*MODIFIERSfunction &?NAME`, `^\s*define\(\s*['"]NAME`),
			containers: forms(`^\s*MODIFIERS(?:class|interface|trait|enum) NAME`),
			members:    forms(`^\s*MODIFIERSconst (?:\w+ )?NAME\s*=`, `^\s+(?:public|private|protected|var) [^$(]*\$NAME`),
		},
		".c .h .cc .cpp .cxx .hh .hpp .m .mm": {
			functions: forms(`^\s*#\s*define NAME`, `^(?:TYPE)?(?:\w+(?:<[^()]*>)?::)*~?NAME\s*\([^;]*$`, `^TYPE(?:\w+::)*NAME\s*\(.*\{.*\}$`),
			containers: forms(
				`^\s*(?:template\s*<.*>\s*)?(?:typedef )?(?:struct|class|union|enum(?: class)?|namespace) NAME\s*(?:final\s*)?(?:[:{]|$)`,
				`^\s*(?:typedef )?(?:struct|union|enum|namespace|extern "C")\s*\{?$()`,
			),
			members: forms(`^\}\s*NAME;`, `^\s*typedef .*\(\*NAME\)`, `^\s*TYPE(?:\w+::)*NAME\s*[(=;\[]`, `^\s+NAME\s*(?:[,=]|$)`),
		},
		".sql": {
			members: forms(`^\s+["\x60]?NAME["\x60]? [A-Za-z]`),
		},
		"": {
			functions:  forms(`^\s*MODIFIERS(?:pub |local )?(?:defp?|fn|func|function|sub|proc|rpc) NAME`, `^NAME\(\)\s*\{`),
			containers: forms(`^\s*MODIFIERS(?:case )?(?:class|struct|enum|trait|protocol|object|defmodule|message|service|model|type) NAME`),
		},
	}
}

var languages = sync.OnceValue(func() map[string]language {
	sql := forms(sqlObject)
	byExtension := map[string]language{}
	for extensions, l := range grammars() {
		l.containers = append(l.containers, sql...)
		for extension := range strings.SplitSeq(extensions, " ") {
			byExtension[extension] = l
		}
	}
	return byExtension
})

// languageOf returns a language that knows no definitions for a file that is not code.
func languageOf(name string) language {
	extension := strings.ToLower(path.Ext(name))
	if !codeExtensions.Has(extension) {
		return language{}
	}
	if l, ok := languages()[extension]; ok {
		return l
	}
	return languages()[""]
}

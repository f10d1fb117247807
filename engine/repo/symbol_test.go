package repo

import (
	"strings"
	"testing"
)

func TestSymbolGivesDefinitionsAndThenUses(t *testing.T) {
	v := project(t, map[string]string{
		"a.py":      "class Job:\n    def run(\n        self,\n    ):\n        if self.due:\n            send_mail(self)\n        resend_mail()\n",
		"mail.py":   "def send_mail(job):\n    pass\n",
		"README.md": "def send_mail\n",
	})
	want := "Defined:\nmail.py\n1: def send_mail(job):\n\nUsed:\na.py\n6: send_mail(self)  [in run]\nREADME.md\n1: def send_mail\n"
	for _, name := range []string{"send_mail", "mail.send_mail(job)", "Send_Mail"} {
		if got, err := v.Symbol(t.Context(), name, ".", MaxResult); got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	contains(t, answered(t)(v.Symbol(t.Context(), "send", ".", MaxResult)), "No file has that name")
}

func TestAUseNamesWhatItIsInside(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{file: "a.go", text: "func f() {\nretry:\n\tX()", want: "f"},
		{file: "a.py", text: "class A:\n    fields = [\n        X,", want: "A.fields"},
		{file: "a.py", text: "def f():\n    pass\ntry:\n    X()", want: ""},
		{file: "a.cs", text: "class A\n{\n    void F()\n    {\n        X();", want: "A.F"},
	} {
		lines := splitLines(c.text)
		if got := languageOf(c.file).enclosing(lines, len(lines)); got != c.want {
			t.Errorf("%q: got %q", c.text, got)
		}
	}
}

// In each sample, X is defined on the last line or only used there.
func TestDefinitionsAreToldFromUses(t *testing.T) {
	for file, c := range map[string]struct{ defines, uses []string }{
		"a.go": {
			defines: []string{
				"func X() {", "func (s *S[T]) X(a int) {", "type X struct {", "var X = 1", "const (\n\tX = iota", "type S struct {\n\tX int",
				"var q = `\n\tCREATE TABLE IF NOT EXISTS X (",
			},
			uses: []string{"func f(a X) {", "func f() {\n\tX()", "func f() {\n\tX := 1", "// func X()", "var s = S{\n\tX: 1,"},
		},
		"a.py": {
			defines: []string{"async def X():", "class X(Base):", "X = 1", "class A:\n    X: int"},
			uses:    []string{"def f():\n    X = 1", "class A(X):", "from a import X", "X == 1"},
		},
		"a.ts": {
			defines: []string{
				"export default async function X() {", "export const X = async (a) => {", "export const X = 1", "export interface X {", "type X = A",
				"class A {\n  private async X(a: B): Promise<C> {", "class A {\n  X(\n", "enum A {\n  X,", "exports.X = function () {",
			},
			uses: []string{"X();", "function f() {\n  const X = 1", "function f() {\n  X(a, function () {", "function f() {\n  if (X) {", "import { X } from 'a'"},
		},
		"a.vue": {defines: []string{"export default {\n  methods: {\n    X(a) {"}, uses: []string{"<template>\n  <X />"}},
		"a.rs": {
			defines: []string{"pub(crate) async fn X() {", "pub struct X;", "const X: u8 = 1;", "enum A {\n    X(u8),", "macro_rules! X {"},
			uses:    []string{"impl X for A {", "fn f() {\n    X(1);", "use a::X;"},
		},
		"a.java": {
			defines: []string{"public final class X {", "class A {\n  public static <T> Map<T, int[]> X(T a) {", "class A {\n  private final int X = 1;", "class A {\n  X(int a) {"},
			uses:    []string{"class A {\n  void f() {\n    X(1);", "class A {\n  void f() {\n    int X = 1;", "class A {\n  private X a;", "import a.X;"},
		},
		"a.cs":  {defines: []string{"class A\n{\n    public int X { get; set; }", "public record X(int A);"}, uses: []string{"class A\n{\n    void F()\n    {\n        X();"}},
		"a.kt":  {defines: []string{"suspend fun A.X() {", "data class X(", "const val X = 1"}, uses: []string{"fun f() {\n    val X = 1"}},
		"a.rb":  {defines: []string{"def self.X", "class A::X < B", "class A\n  has_many :X"}, uses: []string{"def f\n  X = 1"}},
		"a.php": {defines: []string{"public static function X() {", "final class X", "class A {\n  private int $X;"}, uses: []string{"$a = new X();"}},
		"a.cpp": {
			defines: []string{"static int *X(void)", "void A::X(int a) const {", "#define X 1", "struct X {", "} X;", "class A {\npublic:\n  void X();"},
			uses:    []string{"int f() {\n  return X(1);", "int f() {\n  X(1);", "struct X *f(void) {"},
		},
		"a.sql":   {defines: []string{`create table public."X" (`, "CREATE TABLE a (\n  X TEXT,"}, uses: []string{"SELECT * FROM X", "CREATE INDEX i ON X (a)"}},
		"a.swift": {defines: []string{"public func X() {"}, uses: []string{"X()"}},
	} {
		defined := func(sample string) string {
			lines := splitLines(sample)
			return languageOf(file).defined(lines, len(lines))
		}
		for _, sample := range c.defines {
			if got := defined(sample); got != "X" {
				t.Errorf("%s: %q defines %q", file, sample, got)
			}
		}
		for _, sample := range c.uses {
			if !strings.Contains(sample, "X") || defined(sample) == "X" {
				t.Errorf("%s: %q is taken for a definition", file, sample)
			}
		}
	}
}

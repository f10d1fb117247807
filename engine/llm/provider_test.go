package llm

import "testing"

func TestProviderNamed(t *testing.T) {
	for given, want := range map[string]string{"OpenAI": "openai", "llama.cpp": "llamacpp", "LM Studio": "lmstudio", "other": ""} {
		provider, found := ProviderNamed(given)
		equal(t, provider.Name, want)
		equal(t, found, want != "")
	}
}

func TestAProviderOwnsOnlyItsOwnAddresses(t *testing.T) {
	for _, c := range []struct {
		provider, address string
		owns              bool
	}{
		{provider: "openai", address: "https://api.openai.com/v1", owns: true},
		{provider: "openai", address: "http://api.openai.com/v1"},
		{provider: "openai", address: "https://api.openai.com.invalid/v1"},
		{provider: "openai", address: "https://api.openai.com@proxy.invalid/v1"},
		{provider: "openai", address: "://"},
		{provider: "azure", address: "https://mine.openai.azure.com/openai/v1", owns: true},
		{provider: "azure", address: "https://mine.openai.azure.com.invalid"},
		{provider: "ollama", address: "http://localhost:9999/v1", owns: true},
		{provider: "ollama", address: "http://[::1]:11434/v1", owns: true},
		{provider: "ollama", address: "http://models.invalid:11434/v1"},
		{provider: "", address: "http://localhost/v1"},
	} {
		t.Run(c.provider+" "+c.address, func(t *testing.T) {
			provider, _ := ProviderNamed(c.provider)
			equal(t, provider.Owns(c.address), c.owns)
		})
	}
}

func TestSameFamily(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{a: "claude-opus-4", b: "anthropic/claude-haiku", same: true},
		{a: "gpt-5", b: "o3", same: true},
		{a: "qwen3:8b", b: "Qwen/Qwen2.5", same: true},
		{a: "7", b: "7", same: true},
		{a: "gpt-5", b: "claude-opus-4"},
		{a: "meta/llama-3", b: "meta/qwen"},
		{a: "7", b: "8"},
	} {
		t.Run(c.a+" and "+c.b, func(t *testing.T) { equal(t, SameFamily(c.a, c.b), c.same) })
	}
}

package llm

import (
	"reflect"
	"testing"
)

func TestBlankingKeepsTheSharedStartOfAMessage(t *testing.T) {
	const shared = "Sources hold our-own-long-key."
	models := Models{Checker: &Client{}, Keys: []string{"our-own-long-key"}}
	messages := []Message{{Role: User, Content: shared + " Use our-own-long-key.", Shared: len(shared)}}
	want := []Message{{Role: User, Content: "Sources hold [secret]. Use [secret].", Shared: len("Sources hold [secret].")}}
	for _, m := range []Models{models, models.Checking()} {
		if got := m.Blank(messages); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v", got)
		}
	}
	if messages[0].Shared != len(shared) {
		t.Error("the caller's messages were changed")
	}
}

package slug

import "testing"

func TestALongTitleEndsAtAPhrase(t *testing.T) {
	for title, want := range map[string]string{
		"Let each shop see its webhook delivery status within a minute of the scan":             "let-each-shop-see-its-webhook-delivery-status",
		"The design's Proposed Design is sound, at a cost that is worth it":                     "the-designs-proposed-design-is-sound-at-a-cost",
		"Retry failed webhooks for a day, keeping every undelivered payload safe":               "retry-failed-webhooks-for-a-day",
		"Move session storage from Redis to the primary Postgres database cluster":              "move-session-storage-from-redis",
		"Add per-customer rate limiting to the public API so that nobody starves":               "add-per-customer-rate-limiting-to-the-public-api",
		"Replace hand-written webhook delivery queue consumers the administrators own":          "replace-hand-written-webhook-delivery-queue-consumers",
		"Fehlgeschlagene Webhooks erneut senden und für die Kundenbetreuung anzeigen":           "fehlgeschlagene-webhooks-erneut-senden",
		"失敗した配信を再送する、顧客ごとに状態を表示できるようにする":                                                        "失敗した配信を再送する",
		"Show a warning when the number of undelivered webhook events is higher than the limit": "show-a-warning",
		"Move the nightly billing reconciliation job out of the main web process":               "move-the-nightly-billing-reconciliation-job",
		"Ensure that the dashboard does not ever send a customer webhook secret to the browser": "ensure-that-the-dashboard-does-not-ever-send",
		"What to wait for": "what-to-wait-for", // it fits, so it is whole
		"?!":               "",
	} {
		got := Of(title)
		if got != want {
			t.Errorf("Of(%q) = %q, want %q", title, got, want)
		}
		if again := Of(got); again != got {
			t.Errorf("Of(%q) = %q, and a name must stay as it is", got, again)
		}
	}
}

func TestTheNamesOfTheFirstReleaseCanBeFoundAndStayAsTheyAre(t *testing.T) {
	const want = "let-each-shop-see-its-webhook-delivery-status-within-a"
	if got := Of010("Let each shop see its webhook delivery status within a minute of the scan"); got != want || Of(want) != want {
		t.Errorf("got %q, and then %q", got, Of(want))
	}
}

package app

import "testing"

func TestEveryWorkflowHasAnEstimateBeforeItStarts(t *testing.T) {
	w := newWorld(t)
	for _, workflow := range Workflows() {
		estimate, err := w.app().Estimate(workflow.Name, "")
		w.Must(err)
		if estimate.Calls == 0 || estimate.Seconds == 0 || estimate.CostUSD != nil {
			t.Errorf("with no model, %s is %s", workflow.Name, estimate)
		}
	}
}

func TestAnEstimateIsForTheRigorAndTheConfiguredPrices(t *testing.T) {
	w := newWorld(t)
	w.Write(userConfig, "base_url = \""+w.Model.URL+"\"\nmodel = \"large\"\n[prices.large]\ninput = 3\noutput = 15\n")
	last := 0.0
	for _, rigor := range []string{"light", "standard", "thorough"} {
		estimate, err := w.app().Estimate(MainWorkflow, rigor)
		w.Must(err)
		if estimate.CostUSD == nil || *estimate.CostUSD <= last {
			t.Fatalf("%s is %s, after $%.2f for less", rigor, estimate, last)
		}
		last = *estimate.CostUSD
	}
	w.Equal(w.Model.Count(""), 0)
}

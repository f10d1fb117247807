package council

import (
	"gatehouse/internal/slug"
	"gatehouse/internal/workflow/shared/policy"
)

// revision1 is the workflow of gatehouse 0.1.0.
func revision1() revision {
	return revision{
		Policy:      policy.First(),
		steps:       (*session).council,
		fileName:    slug.Of010,
		record:      (*session).firstRecord,
		approaches:  bounds{least: 2, most: 8},
		seats:       bounds{least: 2, most: 8},
		maxRounds:   10,
		firstQuorum: 2,
		laterQuorum: 1,
		standsFirst: true,
		unresolved:  "! Unresolved: the standing positions follow",
		catalogue: []Lens{
			{Name: "performance", Brief: "Latency, throughput and load: the hot path, the real sizes, and what grows with use."},
			{Name: "maintainability", Brief: "The architecture a year on: boundaries, coupling, testing, and what a newcomer must understand to change it."},
			{Name: securityLens, Brief: "What can go wrong or be abused: trust boundaries, exposure of data, failure modes, and how hard each is to undo."},
			{Name: "data-model", Brief: "The shape of the data: invariants, consistency, migrations, and the queries that it must serve."},
			{Name: "operability", Brief: "Running it: deploys, rollbacks, monitoring, and what the person on call must do."},
			{Name: "user-experience", Brief: "What the people who use it see and must do, the awkward cases included."},
			{Name: "cost", Brief: "Money and engineering time, both to build it and to keep it."},
			{Name: "steelman", Brief: "The strongest honest case for the approach that looks least likely to be picked."},
		},
	}
}

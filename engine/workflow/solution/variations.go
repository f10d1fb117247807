package solution

// variations are given out in this order, and journaled by name.
var variations = []variation{
	{Name: "fewest parts", Brief: "Use as few moving parts as the requirements allow. Make every new component, table or process earn its place."},
	{Name: "failure first", Brief: "Start from what goes wrong: crashes, partial work, overload and bad input. Shape the design so that recovery is its ordinary path."},
	{Name: "reuse", Brief: "Build from what the material says already exists. Prefer extending a familiar mechanism to introducing a better one."},
	{Name: "people in control", Brief: "Keep people in charge of whatever matters: visible state, deliberate actions, and automation that can be stopped and undone."},
	{Name: "in sequence", Brief: "Prefer a plain sequence of steps that one person can follow and debug. Allow background work only where a requirement demands it."},
	{Name: "data first", Brief: "Settle the data and its invariants first, so that wrong states cannot be stored. Let behaviour follow from them."},
	{Name: "built to change", Brief: "Name the two likeliest future changes, and draw the boundaries so that each touches one part. Build neither of them."},
	{Name: "from the user inward", Brief: "Begin with what the user sees and does, the awkward cases included, and add only the machinery that this needs."},
	{Name: "safe to roll out", Brief: "Make it shippable in small steps beside the current behaviour, each of which can be taken back."},
	{Name: "easy to run", Brief: "Design for whoever is on call: few things to configure, faults that announce themselves, and obvious repairs."},
	{Name: "metric first", Brief: "Work backwards from the one metric that matters. Spend complexity only where it moves that number."},
	{Name: "least privilege", Brief: "Give each part the least access and the least data that it needs, and make every trust boundary explicit."},
	{Name: "easy to test", Brief: "Keep decisions apart from effects, so that each rule can be tested quickly and without real services."},
	{Name: "lean on resources", Brief: "Spend the least compute, storage and network that meets the requirements, and say what grows with use."},
	{Name: "loosely coupled", Brief: "Let parts fail and change on their own, behind narrow contracts that run one way."},
	{Name: "against the obvious", Brief: "Find the approach that most engineers would take first, then make the best design that meets the requirements in a different way."},
}

// A variation pushes one candidate in its own direction, so that rivals differ.
type variation struct{ Name, Brief string }

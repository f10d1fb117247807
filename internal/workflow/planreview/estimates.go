package planreview

import (
	"gatehouse/engine/llm"
	"gatehouse/gates"
)

// Estimate returns about what a new round spends before its first gate.
func Estimate(Input, llm.Models) gates.Estimate { return gates.Estimate{} }

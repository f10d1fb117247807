package gates

// Figure returns the one number of an estimate that matters most: dollars if they are known, or else calls.
func (e Estimate) Figure() string {
	if e.CostUSD == nil {
		return e.Brief()
	}
	return "~" + roughDollars(*e.CostUSD)
}

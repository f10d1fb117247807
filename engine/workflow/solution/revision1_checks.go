package solution

import "gatehouse/engine/verify"

// newCheck returns a check whose sources are the requirements and what the operator
// has asked for since.
func (s *session) newCheck(key, name string, class verify.Class, requests []string) verify.Check {
	asked := ""
	if len(requests) > 0 {
		asked = prompt("revision1_requested", requests)
	}
	return verify.Check{
		Key:     key + "/check",
		Name:    name,
		Class:   class,
		Rigor:   s.input.Rigor,
		Panel:   s.rev.Panel(s.input.Rigor, class),
		Sources: s.sources(),
		Asked:   asked,
		Cited:   s.checklist().words(),
	}
}

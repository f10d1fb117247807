package review

import (
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
)

// The names of the seats. Each says what its seat is for.
const (
	requirementsSeat = "requirements"
	codeSeat         = "code"
	// dataSeat and accessSeat try to break the work as codeSeat does, each from one side.
	dataSeat   = "data"
	accessSeat = "access"
	// bothSeat sits alone, and does the work of the first two.
	bothSeat = "both"
)

func seatLabel(name string) string {
	if name == bothSeat {
		return "checker"
	}
	return name + " checker"
}

func seat(name string, tier llm.Tier) verify.Seat {
	return verify.Seat{Name: name, Tier: tier, Binding: true}
}

// Panel returns the seats for a class of check. Sessions hold a vote for each, so another
// panel belongs in another function.
func Panel(rigor verify.Rigor, class verify.Class) []verify.Seat {
	if rigor == verify.Light || rigor == verify.Minimal {
		return OneSeat(rigor)
	}
	panel := []verify.Seat{seat(requirementsSeat, llm.Routine), seat(codeSeat, llm.Capable)}
	if rigor == verify.Thorough && class == verify.GateClass {
		panel = append(panel, seat(dataSeat, llm.Routine), seat(accessSeat, llm.Routine))
	}
	return panel
}

// OneSeat returns the panel for a small change.
func OneSeat(rigor verify.Rigor) []verify.Seat {
	if rigor == verify.Minimal {
		return []verify.Seat{seat(bothSeat, llm.Routine)}
	}
	return []verify.Seat{seat(bothSeat, llm.Capable)}
}

// A Job is what a seat is asked to do with work that it sees for the first time.
type Job struct {
	Brief string
	// Claims counts the points that the brief has it test.
	Claims int
	Look   Look
}

// A Look is so many turns with the tools, each of which adds so many bytes to what may be read.
type Look struct{ Turns, Bytes int }

// job returns the one that a seat's name stands for.
func (c Check) job(seatName string) Job {
	if job, isOwn := c.Jobs[seatName]; isOwn {
		return job
	}
	switch seatName {
	case requirementsSeat:
		return c.Requirements
	case bothSeat:
		return Job{
			Brief:  "You have two jobs.\n\n" + c.Requirements.Brief + "\n\n" + c.Code.Brief,
			Claims: c.Requirements.Claims + c.Code.Claims,
			Look:   c.Code.Look,
		}
	case dataSeat:
		return c.Code.from("stored data: what is there already, its migration, a crash half way, and going back")
	case accessSeat:
		return c.Code.from("access: who can reach what, by which way in, and what a careless or hostile user could do")
	}
	return c.Code
}

func (j Job) from(side string) Job {
	j.Brief += "\n\nOther checkers have the rest. Your side is " + side + "."
	return j
}

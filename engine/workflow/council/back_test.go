package council

import "testing"

func TestChangingTheSeatsCanBeLeftWithEsc(t *testing.T) {
	r := newRunner(t)
	opening := r.Start(r.input)
	seats := r.Answer(opening, "seats")
	r.At(seats, "council-seats")
	r.Equal(seats.Gate.Back, true)
	r.At(r.Rewind(opening), "council-opening")
}

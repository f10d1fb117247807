package engine

import (
	"gatehouse/gates"
	"gatehouse/internal/secret"
)

// sift returns the answer to the gate at key as the journal is to hold it.
func (r *Run) sift(key string, answer gates.Answer) gates.Answer {
	if r.session.Sift == nil {
		return answer
	}
	open, _ := r.session.gate(key)
	sifted, warning := r.session.Sift(open.Gate, answer)
	if warning != "" {
		r.Notify(true, "%s", warning)
	}
	return sifted
}

// repeats reports whether an answer is the recorded one again, which may have been sifted.
func repeats(answer, recorded gates.Answer) bool {
	if secret.Fits(answer.Feedback(), recorded.Feedback()) {
		answer.Text = recorded.Text
		answer.Comments = recorded.Comments
	}
	return recorded.Same(answer)
}

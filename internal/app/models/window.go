package models

import (
	"errors"
	"fmt"

	"gatehouse/gates"
)

// leastWindow is in tokens. With less there is no room for a prompt and its reply.
const leastWindow = 4000

// ParseWindow reads a number of tokens, such as 32768 or 200k.
func ParseWindow(text string) (int, error) {
	tokens, ok := gates.ParseAmount(text)
	if !ok {
		return 0, errors.New("give a number of tokens, such as 32768 or 200k")
	}
	return int(tokens), CheckWindow(int(tokens))
}

// CheckWindow refuses a window that no step could fit.
func CheckWindow(tokens int) error {
	if tokens < leastWindow {
		return fmt.Errorf("the window must be at least %d tokens, not %d", leastWindow, tokens)
	}
	return nil
}

// guessWindow returns the smallest that a provider's models are taken to have, or 0.
func (c Clients) guessWindow() int {
	smallest := 0
	for _, client := range c.All() {
		guess := client.Service.Provider.Window
		if guess > 0 && (smallest == 0 || guess < smallest) {
			smallest = guess
		}
	}
	return smallest
}

package forms

type record struct {
	n   int
	err error
}

func one() int                     { return 1 }
func fail() error                  { return nil }
func two() (int, int)              { return 1, 2 }
func found() (int, bool)           { return 1, true }
func three() (int, int, error)     { return 1, 2, nil }
func four() (a, b, c, d int)       { return 1, 2, 3, 4 }
func use(...any)                   {}
func sometimes(values ...any) bool { return len(values) > 0 }

func assignmentsInHeaders(a, b, c, d int, r record, list []int, v any, err error, errs error) {
	if a = one(); a > 0 { // refused
	}
	if a, b = two(); a > 0 { // refused
	} else {
	}
	if a, b, c, d = four(); a > 0 { // refused
	}
	if a > 0 {
	} else if b = one(); b > 0 { // refused
	}
	if r.n = one(); r.n > 0 { // refused
	}
	if r.err = fail(); r.err != nil { // refused
	}
	if errs = fail(); errs != nil { // refused
	}
	if list[0] = one(); a > 0 { // refused
	}
	if _ = fail(); a > 0 { // refused
	}
	if a, err = one(), fail(); err != nil { // refused
	}
	if a, b = b, a; a > 0 { // refused
	}
	switch a = one(); { // refused
	}
	switch a = one(); a { // refused
	case 1:
	}
	switch a = one(); v.(type) { // refused
	}
}

func operatorsInHeaders(a int) {
	if a++; a > 0 { // refused
	}
	if a--; a > 0 { // refused
	}
	if a += 1; a > 0 { // refused
	}
	if a -= 1; a > 0 { // refused
	}
	if a *= 2; a > 0 { // refused
	}
	if a /= 2; a > 0 { // refused
	}
	if a %= 2; a > 0 { // refused
	}
	if a &= 1; a > 0 { // refused
	}
	if a |= 1; a > 0 { // refused
	}
	if a ^= 1; a > 0 { // refused
	}
	if a &^= 1; a > 0 { // refused
	}
	if a <<= 1; a > 0 { // refused
	}
	if a >>= 1; a > 0 { // refused
	}
	switch a++; a { // refused
	}
}

func effectsInHeaders(a int, v any, pipe chan int) {
	if use(); a > 0 { // refused
	}
	if use(a, v); a > 0 { // refused
		use()
		use()
	} else {
		use()
	}
	if use(); a > 0 { // refused
	} else if a < 0 {
	}
	if a > 0 {
	} else if use(); a < 0 { // refused
	}
	if <-pipe; a > 0 { // refused
	}
	if pipe <- a; a > 0 { // refused
	}
	switch use(); { // refused
	case a > 0:
	}
	switch use(); a { // refused
	case 1:
		use()
	default:
	}
	switch use(); v.(type) { // refused
	case int:
	}
	switch use(); n := v.(type) { // refused
	case int:
		use(n)
	}
}

func severalAssignments(a, b, c, d, e int, r record) {
	a, b = 1, 2                   // refused
	a, b = b, a+b                 // refused
	a, b = c, a                   // refused
	a, r.n = r.n, b               // refused
	a, b, c = b, c, a             // refused
	a, b, c, d = 1, 2, 3, 4       // refused
	a, b, c, d, e = 1, 2, 3, 4, 5 // refused
	f, g := 1, 2                  // refused
	h, i, j := 1, 2, 3            // refused
	k, l, m, n := 1, 2, 3, 4      // refused
	if o, p := 1, 2; o > p {      // refused
	}
	for sometimes() {
		a, b = 1, 2 // refused
	}
	switch {
	case a > 0:
		a, b = 1, 2 // refused
	}
	use(f, g, h, i, j, k, l, m, n)
}

func allowed(a, b, c, d int, list []int, v any, ok bool, err error) {
	if n := one(); n > 0 {
		a = n
		a++
		use()
	} else if sometimes() {
		a += n
	}
	if err = fail(); err != nil {
	}
	if a, ok = found(); ok {
	}
	if a, b, err = three(); err != nil {
	}
	switch a, ok = found(); {
	case ok:
		a = 1
	}
	switch one() {
	case 1:
	}
	switch {
	case sometimes():
	}
	switch v.(type) {
	}
	switch n := v.(type) {
	case int:
		use(n)
	}
	a, b = b, a
	list[a], list[b] = list[b], list[a]
	a, b, c, d = four()
	for i, j := 0, len(list); i < j; i, j = i+1, j-1 {
	}
	for a, b, c = 0, 1, 2; a < b; a++ {
	}
	for a, b = range list {
	}
}

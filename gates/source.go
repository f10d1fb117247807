package gates

// A Source is a file of the project that a passage cites.
type Source struct {
	// Path is from the top of the project, and File is where an editor finds it.
	Path, File string
	// Lines have their secrets blanked.
	Lines []string
}

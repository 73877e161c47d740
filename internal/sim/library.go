package sim

// A Library is a known retry library.
type Library struct {
	Name     string
	Callback bool
}

func libraryNatives() map[string]native { return nil }

package guess

// SwitchOff keeps the guess from applying until the returned function is called.
func (g *Guess) SwitchOff() (switchOn func()) {
	g.off.Store(true)
	return func() { g.off.Store(false) }
}

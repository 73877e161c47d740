// Package engine runs Go code in the abstract.
//
// A [Value] is a constant where the code shows one, and else an unknown that remembers where it
// came from. A branch on an unknown takes both sides. Each path is a [State], and paths are merged
// where they meet again. A loop runs turn by turn while their number is known, and then once more
// with all that changed forgotten, so every run ends.
//
// The engine knows the language and nothing else. A [World] says what the code that it cannot read
// does, and an [Observer] makes an experiment of a run: it chooses which calls are followed, and is
// told what happens.
//
// The engine is not sound. It takes the likely reading where the exact one would be dear, since its
// users report only what a run shows. What it does promise is that a run depends on the code that it
// reads alone: work is counted in steps, and no run leaves anything behind that changes a later one.
package engine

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
// A run takes the likely reading where the exact one would be dear, and presumes that settings keep their
// defaults; [Machine.StartDoubting] begins one that does not. Work is counted in steps, so a run depends
// on the code that it reads, and on neither the machine nor the host.
//
// What is worked out once for each function is its [Effects], its footprint (what it may write), its
// slice (what is worth running) and, if it is a costly classifier, its answers.
package engine

//go:build unix

package main

import (
	"crypto/rand"
	"fmt"
)

// command compares the standalone commands. The stock driver reads tests unless told not to, and retrylint does not.
func (b *bench) command() error {
	return b.compare("As a command, on ./... without tests",
		job{"noctx", b.module, fixed(b.tool("noctx"), "-test=false", "./..."), 3},
		job{"bodyclose", b.module, fixed(b.tool("bodyclose"), "-test=false", "./..."), 3},
		job{"retrylint", b.module, fixed(b.tool("retrylint"), "./..."), 1},
	)
}

// vet compares vet tools. A new nonce makes go vet analyse every package again, and compile none.
// With -json it succeeds despite findings, so a failure is a real one.
func (b *bench) vet() error {
	under := func(tool string) job {
		return job{name: tool, dir: b.module, args: func() []string {
			return []string{"go", "vet", "-vettool=" + b.tool(tool), "-json", "-nonce=" + rand.Text(), "./..."}
		}}
	}
	return b.compare("Under go vet, with a warm build cache and a fresh analysis", under("idle"), under("retrylint"))
}

// compare prints the cost of each job, and how it stands to the first.
func (b *bench) compare(title string, jobs ...job) error {
	costs, err := b.measure(jobs...)
	if err != nil {
		return err
	}
	fmt.Printf("\n%s:\n\n| tool | wall | CPU | peak memory | wall / %s | memory / %[2]s |\n", title, jobs[0].name)
	fmt.Println("| --- | --: | --: | --: | --: | --: |")
	for i, c := range costs {
		fmt.Printf("| %s | %.2f s | %.2f s | %.0f MiB | %.2f | %.2f |\n",
			jobs[i].name, c.wall, c.cpu, c.peak, c.wall/costs[0].wall, c.peak/costs[0].peak)
	}
	return nil
}

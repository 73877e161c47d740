//go:build unix

package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A job is a command to time.
type job struct {
	name     string
	dir      string
	args     func() []string // the command line, made anew for each run
	findings int             // the exit status that means "found something", and is no failure
	cache    string          // the folder of retrylint's cache; none if it is empty
	env      []string        // further variables, as NAME=value
	before   func() error    // if set, prepares each run, and is not timed
}

// A cost is what a job took.
type cost struct {
	wall, cpu float64 // seconds
	peak      float64 // MiB resident, in the largest process
	output    []byte
}

// measure returns the median cost of each job. Jobs take turns, so that a busy spell slows them alike.
func (b *bench) measure(jobs ...job) ([]cost, error) {
	samples := make([][]cost, len(jobs))
	for range 1 + b.runs {
		for i, j := range jobs {
			c, err := j.run()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], c)
		}
	}
	var medians []cost
	for _, all := range samples {
		warm := all[1:]
		medians = append(medians, cost{
			wall:   median(warm, func(c cost) float64 { return c.wall }),
			cpu:    median(warm, func(c cost) float64 { return c.cpu }),
			peak:   median(warm, func(c cost) float64 { return c.peak }),
			output: warm[0].output,
		})
	}
	return medians, nil
}

func (j job) run() (cost, error) {
	if j.before != nil {
		if err := j.before(); err != nil {
			return cost{}, err
		}
	}
	args := j.args()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = j.dir
	cmd.Env = append(cmd.Environ(), "RETRYLINT_CACHE="+cmp.Or(j.cache, "off"))
	cmd.Env = append(cmd.Env, j.env...)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	wall := time.Since(start)
	if exit := new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != j.findings) {
		return cost{}, fmt.Errorf("%s failed in %s: %w\n%s", j.name, j.dir, err, bytes.TrimSpace(out))
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024 // it counts bytes, where the others count KiB
	}
	return cost{wall.Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), peak, out}, nil
}

func median(costs []cost, of func(cost) float64) float64 {
	var values []float64
	for _, c := range costs {
		values = append(values, of(c))
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func fixed(args ...string) func() []string { return func() []string { return args } }

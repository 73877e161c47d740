//go:build linux

// Package servers runs Redis, PostgreSQL and other processes for one test each,
// on loopback. Where a server is not installed the test is skipped, unless the
// environment variable CI is set.
package servers

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A Process is a server that can crash and come back with its data and address.
// It ends with the test, or with the test's process.
type Process struct {
	Addr string

	tb      testing.TB
	command func() *exec.Cmd
	ready   func() error
	kill    syscall.Signal // ends it at once, with nothing saved
	log     string

	cmd    *exec.Cmd
	exited chan struct{}
}

// Start runs a command that listens at addr.
func Start(tb testing.TB, addr string, command func() *exec.Cmd) *Process {
	return start(&Process{Addr: addr, tb: tb, command: command, kill: syscall.SIGKILL, ready: func() error {
		conn, err := net.DialTimeout("tcp", addr, time.Second)
		if err != nil {
			return err
		}
		return conn.Close()
	}})
}

func start(p *Process) *Process {
	p.log = filepath.Join(p.tb.TempDir(), "log")
	p.tb.Cleanup(func() {
		p.Kill()
		if p.tb.Failed() {
			output := p.Output()
			p.tb.Logf("the server at %s ended its output with:\n%s", p.Addr, output[max(0, len(output)-2000):])
		}
	})
	p.Restart()
	return p
}

// Restart kills the server if it runs, starts it, and waits until it is ready.
func (p *Process) Restart() {
	p.Kill()
	log, err := os.OpenFile(p.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(p.tb, err)
	cmd, exited := p.command(), make(chan struct{})
	cmd.Stdout, cmd.Stderr = log, log
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Pdeathsig = p.kill
	require.NoError(p.tb, cmd.Start())
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // it is meant to be killed
		close(exited)
	}()
	require.NoError(p.tb, log.Close())
	require.NoError(p.tb, p.awaitReady(), "%s", cmd)
}

func (p *Process) awaitReady() error {
	deadline := time.After(2 * time.Minute)
	for err := p.ready(); err != nil; err = p.ready() {
		select {
		case <-p.exited:
			return fmt.Errorf("the server exited before it was ready: %w", err)
		case <-deadline:
			return fmt.Errorf("the server is not ready: %w", err)
		case <-time.After(20*time.Millisecond + rand.N(20*time.Millisecond)):
		}
	}
	return nil
}

// Kill ends the server as a crash would.
func (p *Process) Kill() {
	if p.cmd != nil {
		_ = p.cmd.Process.Signal(p.kill) // it may have ended
		<-p.exited
	}
}

// Stall freezes the server and its children until resume is called. Connections
// to it stay open, and what is sent to it waits.
func (p *Process) Stall() (resume func()) {
	pids := []int{p.cmd.Process.Pid}
	require.NoError(p.tb, p.cmd.Process.Signal(syscall.SIGSTOP))
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pids[0])) // not every kernel lists them
	for child := range strings.FieldsSeq(string(children)) {
		if pid, err := strconv.Atoi(child); err == nil && syscall.Kill(pid, syscall.SIGSTOP) == nil {
			pids = append(pids, pid)
		}
	}
	return func() {
		for _, pid := range slices.Backward(pids) {
			_ = syscall.Kill(pid, syscall.SIGCONT) // it may have been about to end
		}
	}
}

// Output returns all that the server has printed.
func (p *Process) Output() string {
	output, err := os.ReadFile(p.log)
	require.NoError(p.tb, err)
	return string(output)
}

// FreeAddr returns a loopback address that nothing listens at. Its port is below
// those that the kernel hands out, so no connection takes it during a restart.
func FreeAddr(tb testing.TB) string {
	for _, offset := range rand.Perm(12_000) {
		addr := fmt.Sprint("127.0.0.1:", 20_000+offset)
		if listener, err := net.Listen("tcp", addr); err == nil {
			require.NoError(tb, listener.Close())
			return addr
		}
	}
	tb.Fatal("no port is free")
	return ""
}

// find returns the first of some paths or names that is a program.
func find(tb testing.TB, debianPackage string, programs ...string) string {
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		tb.Fatalf("%s is not installed, and CI skips nothing", debianPackage)
	}
	tb.Skipf("%s is not installed", debianPackage)
	return ""
}

package analyst

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// A Process is an [Analyst] in a process of its own, so that no crash of the analysis takes gopls from the editor.
// It takes one request at a time.
type Process struct {
	Command []string // a program that calls [Analyst.Serve] on its standard input and output, with its arguments

	running  *exec.Cmd // nil before the first request, and after a crash
	requests *gob.Encoder
	replies  *gob.Decoder
}

// A reply is a report, or the end of the answer to a request.
type reply struct {
	Report Report
	End    bool
}

// Analyse is [Analyst.Analyse]. It starts the process if that is not running.
func (p *Process) Analyse(ctx context.Context, req Request, deliver func(Report)) {
	err := p.ask(ctx, req, deliver)
	if err == nil {
		return
	}
	if p.running != nil {
		_ = p.running.Process.Kill() // it has most likely died already
		err, p.running = cmp.Or(p.running.Wait(), err), nil
	}
	deliver(Report{Trouble: []string{fmt.Sprintf("the analysis has stopped (%v); the language server's log may say why", err)}})
}

func (p *Process) ask(ctx context.Context, req Request, deliver func(Report)) error {
	if p.running == nil {
		if err := p.start(); err != nil {
			return err
		}
	}
	if err := p.requests.Encode(req); err != nil {
		return err
	}
	answered := make(chan error, 1)
	go func() { answered <- p.receive(deliver) }()
	select {
	case err := <-answered:
		return err
	case <-ctx.Done():
		return errors.Join(p.requests.Encode(Request{}), <-answered)
	}
}

func (p *Process) receive(deliver func(Report)) error {
	for {
		var r reply
		if err := p.replies.Decode(&r); err != nil || r.End {
			return err
		}
		deliver(r.Report)
	}
}

func (p *Process) start() error {
	cmd := exec.Command(p.Command[0], p.Command[1:]...)
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	p.running, p.requests, p.replies = cmd, gob.NewEncoder(in), gob.NewDecoder(out)
	return nil
}

// Serve answers the requests of a [Process] until its input ends. An empty request cancels the one before it.
func (a *Analyst) Serve(in io.Reader, out io.Writer) error {
	type task struct {
		ctx context.Context
		req Request
	}
	tasks := make(chan task)
	defer close(tasks)
	go func() {
		// If nobody reads the replies, the input ends too.
		replies := gob.NewEncoder(out)
		for t := range tasks {
			a.Analyse(t.ctx, t.req, func(rep Report) { _ = replies.Encode(reply{Report: rep}) })
			_ = replies.Encode(reply{End: true})
		}
	}()

	requests, cancel := gob.NewDecoder(in), func() {}
	for {
		var t task
		err := requests.Decode(&t.req)
		cancel()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case t.req.Dir != "":
			t.ctx, cancel = context.WithCancel(context.Background())
			tasks <- t
		}
	}
}

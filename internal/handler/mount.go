package handler

import (
	"slices"

	"github.com/retrylint/retrylint/internal/engine"
	"github.com/retrylint/retrylint/internal/known/serve"
)

// A mount is a place where the code hands a handler on, to be run for each request:
//
//	mux.HandleFunc("POST /charges", withLock(s.charge))
//	return func(w http.ResponseWriter, r *http.Request) { ... }
//
// The handler is run with all that it has captured. Each mount is studied apart from the function that
// holds it, so that the duplicate of one request does not run all the handlers of a router again.
type mount struct {
	site     *engine.Site
	arrivals []arrival
}

// An arrival is one path that comes to a mount.
type arrival struct {
	call    *engine.Call
	handler *value
	layers  int // how many calls may lead from it to the handler proper
}

// maxLayers is how many functions are called in turn to come from a middleware's constructor to its handler.
const maxLayers = 3

// mountAll notes the handlers that a call hands to a router or a server.
func (d *delivery) mountAll(c *engine.Call) {
	if storyOf(c.State).gated() || underHandler(c.Site) {
		return
	}
	for _, arg := range c.Args {
		if !isFunction(arg) {
			continue
		}
		if callee := d.m.Named(arg.Str); callee != nil && serve.Handles(callee.Params) {
			d.mount(c, arg, 1)
		}
	}
}

// mount notes a value that the code hands on, if it may be a handler with a key.
func (d *delivery) mount(c *engine.Call, handler *value, layers int) {
	leadsToKey := func(fn *value) bool { return d.leadsToKey(c.State, fn, maxLayers) }
	if d.first != nil || !slices.ContainsFunc(handler.Alts(), leadsToKey) {
		return
	}
	m := d.mountAt[c.Site.ID()]
	if m == nil {
		m = &mount{site: c.Site}
		d.mountAt[c.Site.ID()], d.mounts = m, append(d.mounts, m)
	}
	m.arrivals = append(m.arrivals, arrival{c.On(c.State.Clone()), handler, layers})
}

// run delivers a request to the handlers of the mount.
func (m *mount) run(d *delivery) {
	for _, a := range m.arrivals {
		d.serve(a.call, a.handler, a.layers)
	}
}

// serve runs a handler. If that only makes another function, as "func(next) Handler" does, it runs that in turn.
func (d *delivery) serve(c *engine.Call, handler *value, layers int) {
	for _, handler := range handler.Alts() {
		callee := d.m.Named(handler.Str)
		if callee == nil || !d.leadsToKey(c.State, handler, maxLayers) {
			continue
		}
		if d.covered[callee] && d.mentionsKey(callee.Name) {
			continue // an earlier run has seen it with more around it
		}
		clear(d.transient)
		for _, st := range d.callBack(c.On(c.State.Clone()), handler, 0) {
			if storyOf(st).gated() {
				d.end(st, c.Site)
			} else if layers > 1 && !serve.Handles(callee.Params) {
				d.serve(c.On(st), st.Result, layers-1)
			}
		}
	}
}

// leadsToKey reports whether a value is a function that mentions a key, or that has captured such a function.
func (d *delivery) leadsToKey(st *state, fn *value, layers int) bool {
	if !isFunction(fn) || layers < 0 {
		return false
	}
	return d.mentionsKey(fn.Str) || slices.ContainsFunc(fn.Parts, func(captured *value) bool {
		return captured.Kind == engine.Pointer && d.leadsToKey(st, d.m.Peek(st, captured), layers-1)
	})
}

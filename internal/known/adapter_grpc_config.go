package known

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/engine"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

// A methodConfig is the part of a gRPC service config that is about some methods.
type methodConfig struct {
	Name        []struct{ Service, Method string }
	Timeout     string
	RetryPolicy *struct {
		MaxAttempts, BackoffMultiplier float64
		InitialBackoff, MaxBackoff     string
		RetryableStatusCodes           []string
	}
}

// These tell how closely a config names a method. The closest config applies.
const (
	notNamed = iota
	namedByDefault
	namedByService
	namedExactly
)

// closeness tells how closely the config names a method. The service is empty if it is not known.
func (m methodConfig) closeness(service, method string) (best int) {
	for _, name := range m.Name {
		switch {
		case name.Service == "":
			best = max(best, namedByDefault)
		case name.Service != service && service != "":
		case name.Method == "":
			best = max(best, namedByService)
		case name.Method == method:
			return namedExactly
		}
	}
	return best
}

// configFor returns the part of a service config that applies to "/shop.Orders/Place", or to just "Place".
// It is the zero config if none applies. The second result tells whether the text could be read.
func configFor(text, fullMethod string) (chosen methodConfig, ok bool) {
	var parsed struct{ MethodConfig []methodConfig }
	if json.Unmarshal([]byte(text), &parsed) != nil {
		return chosen, false
	}
	service, method, qualified := strings.Cut(strings.TrimPrefix(fullMethod, "/"), "/")
	if !qualified {
		service, method = "", service
	}
	for _, config := range parsed.MethodConfig {
		if config.closeness(service, method) > chosen.closeness(service, method) {
			chosen = config
		}
	}
	return chosen, true
}

// gRPC caps the attempts of a retry policy unless it is given WithMaxCallAttempts, and always adds jitter.
const (
	grpcMostAttempts = 5
	grpcJitter       = 0.2
)

// methodKnobs returns what the service config of a connection says of a call, and whether it could be read.
func (c libraryCall) methodKnobs(u unary) (knobs lib.Knobs, ok bool) {
	text := c.knob(u.policy, serviceConfig)
	if text.Kind != engine.Constant || u.method.Kind != engine.Constant {
		return nil, false
	}
	config, ok := configFor(text.Str, u.method.Str)
	retry := config.RetryPolicy
	if retry == nil || c.has(u.policy, noRetry) {
		return lib.Knobs{lib.Deadline: durationIn(config.Timeout)}, ok
	}
	most := float64(grpcMostAttempts)
	if limit := c.knob(u.policy, lib.Limit); limit.Kind == engine.Constant && limit.Num > 1 {
		most = limit.Num
	}
	return lib.Knobs{
		lib.Deadline: durationIn(config.Timeout),
		lib.Repeat:   lib.OnFailure,
		lib.Limit:    lib.Const(min(retry.MaxAttempts, most)),
		lib.RetryOn:  lib.Text(strings.Join(retry.RetryableStatusCodes, " ")),
		lib.Wait:     durationIn(retry.InitialBackoff),
		lib.Ceiling:  durationIn(retry.MaxBackoff),
		lib.Factor:   lib.Const(retry.BackoffMultiplier),
		lib.Jitter:   lib.Const(grpcJitter),
	}, true
}

// durationIn returns the duration that a text spells, or zero if it spells none.
func durationIn(text string) lib.Const {
	d, _ := time.ParseDuration(text)
	return lib.Const(d)
}

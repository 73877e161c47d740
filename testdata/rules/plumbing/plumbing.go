// Package plumbing has retries behind tests of memory that other code fills.
package plumbing

import (
	"encoding/json"
	"errors"
	"flag"
	"net/http"
	"reflect"
	"slices"
	"sync/atomic"
	"time"
)

var (
	client = &http.Client{Timeout: 10 * time.Second}
	errOff = errors.New("not enabled")
)

func fetch(url string) error {
	resp, err := client.Get(url)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

var tenants = map[string]bool{}

func Register(tenant string) { tenants[tenant] = true }

func BehindARegistry(tenant, url string) (err error) {
	if _, ok := tenants[tenant]; !ok {
		return errOff
	}
	for range 3 { // want `no wait.*\(fixeddelay\)`
		if err = fetch(url); err == nil {
			break
		}
	}
	return err
}

var frozen = map[string]bool{"exports": true}

func Thaw(feature string) { delete(frozen, feature) }

func BehindAnEntryThatIsDeleted(url string) (err error) {
	if frozen["exports"] {
		return errOff
	}
	for range 3 { // want `no wait.*\(fixeddelay\)`
		if err = fetch(url); err == nil {
			break
		}
	}
	return err
}

type Router struct{ regions []string }

func NewRouter() *Router { return &Router{} }

func (r *Router) Serve(region string) { r.regions = append(r.regions, region) }

func (r *Router) BehindASlice(url string) (err error) {
	if len(r.regions) == 0 || !slices.Contains(r.regions, "eu") {
		return errOff
	}
	for range 3 { // want `no wait.*\(fixeddelay\)`
		if err = fetch(url); err == nil {
			break
		}
	}
	return err
}

var open atomic.Bool

func Open() { open.Store(true) }

func BehindAnAtomicFlag(url string) (err error) {
	if !open.Load() {
		return errOff
	}
	for range 3 { // want `no wait.*\(fixeddelay\)`
		if err = fetch(url); err == nil {
			break
		}
	}
	return err
}

var mirror bool

func Flags(set *flag.FlagSet) { set.BoolVar(&mirror, "mirror", false, "use the mirror") }

func BehindACommandLineFlag(url string) (err error) {
	if !mirror {
		return errOff
	}
	for range 3 { // want `no wait.*\(fixeddelay\)`
		if err = fetch(url); err == nil {
			break
		}
	}
	return err
}

type options struct{ Attempts int }

var decoded, reflected = &options{}, &options{}

func Decode(text []byte) error { return json.Unmarshal(text, decoded) }

func Override(name string, n int64) { reflect.ValueOf(reflected).Elem().FieldByName(name).SetInt(n) }

func CountsToADecodedSetting(url string) (err error) {
	for range decoded.Attempts { // want `no wait.*\(fixeddelay\)`
		if err = fetch(url); err == nil {
			break
		}
	}
	return err
}

func CountsToAReflectedSetting(url string) (err error) {
	for range reflected.Attempts { // want `no wait.*\(fixeddelay\)`
		if err = fetch(url); err == nil {
			break
		}
	}
	return err
}

// Enabled is for an importer to set.
var Enabled bool

func BehindAnImportersSetting(url string) (err error) {
	if !Enabled {
		return errOff
	}
	for range 3 { // want `no wait.*\(fixeddelay\)`
		if err = fetch(url); err == nil {
			break
		}
	}
	return err
}

var (
	quota  int
	limits = map[string]*int{"quota": &quota}
)

func SetLimit(name string, n int) { *limits[name] = n }

func BehindAnAlias(url string) (err error) {
	if quota == 0 {
		return errOff
	}
	for range 3 { // want `no wait.*\(fixeddelay\)`
		if err = fetch(url); err == nil {
			break
		}
	}
	return err
}

// Nothing can set this, so the loop is proved dead.
var legacy bool

func BehindAFlagThatNothingSets(url string) (err error) {
	if !legacy {
		return errOff
	}
	for range 3 {
		if err = fetch(url); err == nil {
			break
		}
	}
	return err
}

package main

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

// binary is the built command, which these tests use as a person would.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "retrylint")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "retrylint.exe") // Windows needs the suffix, and the others do not mind it
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary).CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	// The tests keep all processors busy between them, and a run that has only one costs a fifth less.
	if err := errors.Join(os.Setenv("RETRYLINT_CACHE", filepath.Join(dir, "cache")), os.Setenv("GOMAXPROCS", "1")); err != nil {
		log.Fatal(err)
	}
	warmCache(dir)
	m.Run()
}

// warmCache has the standard library checked once, for all the tests.
func warmCache(dir string) {
	source := "package warm\n"
	for path := range strings.FieldsSeq(`bytes cmp context crypto/rand crypto/sha256 crypto/tls encoding/json errors fmt io log math math/big
		math/rand math/rand/v2 net net/http net/http/httptrace net/url os reflect runtime strconv strings sync sync/atomic time unicode`) {
		source += "import _ \"" + path + "\"\n"
	}
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module warm\n"), 0o644),
		os.WriteFile(filepath.Join(dir, "warm.go"), []byte(source), 0o644),
		exec.Command(binary, "-C", dir, ".").Run(),
	)
	if err != nil {
		log.Fatal(err)
	}
}

func newProject(t *testing.T, archive string) *clitest.Project {
	t.Parallel()
	return clitest.NewProject(t, binary, archive)
}

const module = "-- go.mod --\nmodule shop\n\ngo 1.22\n"

// fetch returns a file with one finding, of notimeout, on line 6.
func fetch(pkg string) string {
	return "package " + pkg + `

import "net/http"

func Fetch(url string) (*http.Response, error) {
	return http.Get(url)
}
`
}

// charge has one finding, of nokey.
const charge = `package pay

import (
	"math/rand"
	"net/http"
	"time"
)

var client = &http.Client{Timeout: time.Second}

func Charge(base string) (resp *http.Response, err error) {
	for attempt := 0; attempt < 3; attempt++ {
		resp, err = client.Post(base+"/v1/charges", "text/plain", nil)
		if err == nil {
			break
		}
		time.Sleep(time.Duration(rand.Intn(1000)) * time.Millisecond)
	}
	return resp, err
}
`

// shop has a warning in its first package, and an error in its second.
var shop = module + "-- api/fetch.go --\n" + fetch("api") + "-- pay/charge.go --\n" + charge

var findingLine = regexp.MustCompile(`^(.+:\d+):\d+: .+ \((\w+)\)$`)

// found returns "file:line rule" for each finding that a run printed, and any other line as it is.
func found(out clitest.Outcome) (findings []string) {
	for _, line := range out.Lines() {
		findings = append(findings, filepath.ToSlash(findingLine.ReplaceAllString(line, "$1 $2")))
	}
	return findings
}

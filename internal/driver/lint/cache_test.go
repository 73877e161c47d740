package lint_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/analyzers"
	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/lint"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/settings"
	"github.com/retrylint/retrylint/internal/testkit/clitest"
)

var (
	seed  = flag.Uint64("seed", 1, "of the random edits")
	edits = flag.Int("edits", 6, "how many random edits to make")
)

var choice = regexp.MustCompile(`(?s)«.*?»`)

// A shop is the module of testdata/choices.txtar, and a job for it.
type shop struct {
	excluded []string
	*clitest.Project
	t       *testing.T
	archive string
	chosen  []int
	job     lint.Job
	folder  string // of the cache
}

func newShop(t *testing.T) *shop {
	archive, err := os.ReadFile("testdata/choices.txtar")
	require.NoError(t, err)
	_, files, _ := strings.Cut(string(archive), "\n\n")
	s := &shop{t: t, archive: files, chosen: make([]int, strings.Count(files, "«")), folder: t.TempDir()}
	s.job = lint.Job{Config: load.Config{Patterns: []string{"./..."}}, Analyzers: analyzers.All(), Cache: cache.OpenDir(s.folder)}
	require.NotNil(t, s.job.Cache)
	s.checkOut()
	return s
}

// checkOut writes the module to a new directory.
func (s *shop) checkOut() {
	i := -1
	s.Project = clitest.NewProject(s.t, "", choice.ReplaceAllStringFunc(s.archive, func(text string) string {
		options := strings.Split(strings.Trim(text, "«»"), "¦")
		i++
		return options[s.chosen[i]%len(options)]
	}))
	s.job.Dir, s.job.Settings.Exclude = s.Dir, settings.NewExclusions(s.Dir, s.excluded)
}

// An outcome is all that the user can see of a result.
type outcome struct {
	Findings []lint.Diagnostic
	Repeats  []lint.Diagnostic
	Skips    []lint.Skip
	Problems []load.Problem
	Packages []string
}

// run does a job, and also returns the packages that it analysed afresh.
func (s *shop) run(job lint.Job) (o outcome, fresh []string) {
	result, err := lint.Do(job)
	if !assert.NoError(s.t, err) {
		return o, nil
	}
	o.Skips, o.Problems = result.Skips, result.Problems
	for _, f := range result.Findings {
		o.Findings = append(o.Findings, f.Diagnostic)
	}
	for _, r := range result.Repeats {
		o.Repeats = append(o.Repeats, r.Diagnostic)
	}
	for _, pkg := range result.Packages {
		if o.Packages = append(o.Packages, pkg.ID); !pkg.Cached {
			fresh = append(fresh, pkg.ID)
		}
	}
	return o, fresh
}

func (s *shop) uncached() outcome {
	job := s.job
	job.Cache = nil
	o, _ := s.run(job)
	return o
}

func (s *shop) entries() (names []string) {
	require.NoError(s.t, filepath.WalkDir(s.folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// Each edit is made in a new checkout, which only a cache without absolute paths can serve.
func TestCachedResultsEqualUncachedOnes(t *testing.T) {
	t.Parallel()
	s, random := newShop(t), rand.New(rand.NewPCG(*seed, 0))
	set := &s.job.Settings
	toggle := func(list *[]string, item string) {
		if *list = append(*list, item); len(*list) > 1 {
			*list = nil
		}
	}
	others := []func(){
		func() { set.Strict = !set.Strict },
		func() { set.Tests = !set.Tests },
		func() { toggle(&set.Keys, "X-Once") },
		func() { toggle(&set.Idempotent, "/v1/orders") },
		func() { toggle(&s.excluded, "web") },
		func() { set.Attempts, set.Helper = 2+random.IntN(5), []string{"", "shop/kit"}[random.IntN(2)] },
		func() { s.job.Analyzers = analyzers.All()[random.IntN(3):] },
		func() { s.job.Patterns = [][]string{{"./..."}, {"./cmd"}, {"./orders", "./web"}}[random.IntN(3)] },
	}
	hits, distinct := 0, map[string]bool{}
	for edit := range *edits {
		got, fresh := s.run(s.job)
		require.Equal(t, s.uncached(), got, "after %d edits, with choices %v and %+v", edit, s.chosen, *set)
		hits += len(got.Packages) - len(fresh)
		distinct[fmt.Sprint(len(got.Findings), len(got.Problems))] = true

		if edit%3 == 2 {
			others[random.IntN(len(others))]()
		} else {
			s.chosen[random.IntN(len(s.chosen))]++
		}
		s.checkOut()
	}
	assert.NotZero(t, hits, "the cache served nothing")
	assert.Greater(t, len(distinct), 1, "no edit mattered")
}

func TestOnlyWhatAnEditReachesIsAnalysedAgain(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	first, fresh := s.run(s.job)
	require.NotEmpty(t, first.Findings)
	assert.Equal(t, first.Packages, fresh)
	for _, name := range s.entries() {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.NotContains(t, string(data), s.Dir)
		assert.NotContains(t, string(data), "/src/net/http")
	}

	s.checkOut()
	_, fresh = s.run(s.job)
	assert.Empty(t, fresh)

	s.Replace("orders/orders.go", "func Place", "\nfunc Place")
	var checked atomic.Int64
	s.job.Progress = func(_, total int) { checked.Store(int64(total)) }
	_, fresh = s.run(s.job)
	assert.Equal(t, []string{"shop/cmd", "shop/orders"}, fresh)
	assert.EqualValues(t, 2, checked.Load(), "the types of their imports come from the cache")

	s.Write("web/web_test.go", "package web\n")
	_, fresh = s.run(s.job)
	assert.Equal(t, []string{"shop/web"}, fresh, "its fixes must spare the names in the test")
	_, fresh = s.run(s.job)
	assert.Empty(t, fresh)
}

func TestTroubleWithTheCacheChangesNoResult(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	want := s.uncached()
	same := func(when string) {
		got, _ := s.run(s.job)
		assert.Equal(t, want, got, when)
	}
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() { same("in runs at the same time") })
	}
	wg.Wait()

	for i, name := range s.entries() {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		slices.Reverse(data[len(data)/2:])
		if i%2 == 0 {
			require.NoError(t, os.WriteFile(name, data[:len(data)-i%3*len(data)/2], 0o644))
		}
	}
	same("with damaged entries")
	_, fresh := s.run(s.job)
	assert.Empty(t, fresh, "they are replaced")

	// No permission stops root, but nobody can write below a file.
	require.NoError(t, os.RemoveAll(s.folder))
	require.NoError(t, os.WriteFile(s.folder, nil, 0o644))
	same("when nothing can be written")
	assert.Nil(t, cache.OpenDir(s.folder))
}

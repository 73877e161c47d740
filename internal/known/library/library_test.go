package library

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFindTakesTheLongestPathAtAnyMajorVersion(t *testing.T) {
	for path, want := range map[string]struct {
		name, dir string
		major     int
	}{
		"github.com/cenkalti/backoff":                 {"cenkalti/backoff", "", 1},
		"github.com/cenkalti/backoff/v5":              {"cenkalti/backoff", "", 5},
		"github.com/google/go-github/v90/github":      {"go-github", "github", 90},
		"k8s.io/client-go/util/retry":                 {"client-go retry", "", 1},
		"k8s.io/client-go/kubernetes/typed/core/v1":   {"client-go", "kubernetes/typed/core/v1", 1},
		"github.com/aws/aws-sdk-go-v2/service/sqs":    {"AWS SDK v2", "service/sqs", 1},
		"github.com/retrylint/retrylint/retrykit": {"retrykit", "", 1},
	} {
		p, ok := Find(path)
		require.True(t, ok, path)
		assert.Equal(t, want.name, p.Name, path)
		assert.Equal(t, want.dir, p.Dir, path)
		assert.Equal(t, want.major, p.Major(), path)
	}
	for _, path := range []string{"example.com/shop/retrykit", "github.com/cenkalti/backoffs", "net/http"} {
		_, ok := Find(path)
		assert.False(t, ok, path)
	}
}

func TestLocate(t *testing.T) {
	sqlx, _ := Find("github.com/jmoiron/sqlx")
	for name, want := range map[string][2]string{
		"DB.Exec":                        {"github.com/jmoiron/sqlx", "DB.Exec"},
		"types.JSONText":                 {"github.com/jmoiron/sqlx/types", "JSONText"},
		"database/sql/driver.ErrBadConn": {"database/sql/driver", "ErrBadConn"},
		"github.com/lib/pq.Error":        {"github.com/lib/pq", "Error"},
	} {
		path, member := sqlx.Locate(name)
		assert.Equal(t, want, [2]string{path, member})
	}
}

func TestIndexPrefersTheNameAndThenTheLongestPattern(t *testing.T) {
	index := NewIndex(map[string]int{"*": 1, "{Client,Request}.*": 2, "Client.Set{,Common}*": 3, "Client.SetURL Do": 4})
	for name, want := range map[string]int{"sub/pkg.New": 1, "Request.Get": 2, "Client.SetHeader": 3, "Client.SetURL": 4, "Do": 4} {
		assert.Equal(t, want, index.Find(name), name)
	}
	assert.Zero(t, Index[int]{}.Find("Do"))
}

// Braces do not nest, and a list in which they do would silently match nothing.
func TestEveryListOfNamesIsWellFormed(t *testing.T) {
	for _, row := range All() {
		lists := []string{row.Senders}
		for list := range row.Calls {
			lists = append(lists, list)
		}
		for _, remedy := range row.Remedies {
			lists = append(lists, remedy.At, remedy.Unless)
		}
		for _, list := range lists {
			for _, name := range expand(list) {
				assert.Regexp(t, `^[\w*?./]+$`, name, row.Name)
			}
		}
	}
}

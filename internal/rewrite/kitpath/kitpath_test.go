package kitpath

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

func TestWhichKitAModuleImports(t *testing.T) {
	const (
		root     = "-- go.mod --\nmodule shop\n"
		work     = "-- go.work --\nuse .\nuse ./api\n"
		api      = "-- api/go.mod --\nmodule shop/api\n"
		onRoot   = "require shop v0.0.0\n"
		local    = "replace shop => ../\n"
		onKit    = "require " + upstream + " v1.0.0"
		existing = "-- api/internal/retrykit/jitter.go --\n"
	)
	own, shared := Kit{"shop/api/" + Dir, "api"}, Kit{"shop/" + Dir, "."}
	for name, test := range map[string]struct {
		files string
		want  Kit
	}{
		"no module":             {"", Kit{}},
		"plain":                 {api, own},
		"inside a module":       {root, shared},
		"requires retrykit":     {api + onKit + "\n", Kit{Path: upstreamKit}},
		"CRLF":                  {api + onKit + "\r\n", Kit{Path: upstreamKit}},
		"requires the tool":     {api + onKit + " // indirect\n", own},
		"has a copy too":        {api + onKit + "\n" + existing, own},
		"vendored":              {api + onKit + "\n-- api/vendor/" + upstreamKit + "/doc.go --\n", Kit{Path: upstreamKit}},
		"not vendored":          {api + onKit + "\n-- api/vendor/modules.txt --\n", own},
		"workspace":             {work + root + api + onRoot + local, shared},
		"no workspace":          {root + api + onRoot + local, own},
		"a release of the root": {work + root + api + onRoot, own},
		"independent":           {work + root + api, own},
		"internal is hidden":    {work + root + "-- api/go.mod --\nmodule shopapi\n" + onRoot + local, Kit{"shopapi/" + Dir, "api"}},
	} {
		dir := t.TempDir()
		files, err := txtar.FS(txtar.Parse([]byte(test.files)))
		require.NoError(t, err)
		require.NoError(t, os.CopyFS(dir, files))
		if test.want.Owner != "" {
			test.want.Owner = filepath.Join(dir, test.want.Owner)
		}
		assert.Equal(t, test.want, For(filepath.Join(dir, "api", "orders")), name)
	}
}

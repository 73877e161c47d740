package idempotency

import (
	"bytes"
	"encoding/hex"
	"go/build"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
)

// What is stored outlives a release. If this test must change, so must format.
func TestFormat1(t *testing.T) {
	id := digest(nil, "request", "ann", "k")
	sum := firstFingerprint(httptest.NewRequest(http.MethodPost, "/a%2Fb?c", nil), []byte("$5"))
	current := fingerprint(httptest.NewRequest(http.MethodPost, "/a%2Fb?c", nil), []byte("$5"))
	for _, test := range []struct{ what, got, want string }{
		{"ID", hex.EncodeToString(id[:]), "9691f458aaaae65cab9062fa9b2b7c8eaaaa64556ddc312d2469e407ebf3c74e"},
		{"fingerprint", hex.EncodeToString(current[:]), "2a52032d963391fae06596291bd8b5f813d8a2d7464bc58c56d798128581c909"},
		{"first fingerprint", hex.EncodeToString(sum[:]), "e4d903ae432c1afb3b3159744b648183f5b5f9c623846d59fbdff1de4eff7259"},
		{"result", string(encode([]byte("ok"), 201, http.Header{"Link": {"a", "bc"}}, anyField)), "ok\x04Link\x02\x01a\x02bc\x00\x00\x00\x00\x00\x00\x00\x02\x00\xc9"},
	} {
		if test.got != test.want || format != 1 {
			t.Errorf("%s in format %d: got %q, want %q", test.what, format, test.got, test.want)
		}
	}
}

func TestOnlyTheStandardLibraryIsImported(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range pkg.Imports {
		if strings.Contains(path, ".") {
			t.Errorf("the package imports %s", path)
		}
	}
}

func FuzzKey(f *testing.F) {
	for _, seed := range []string{``, `k`, `"k"`, `" a\"b\\ "`, `"a\`, `"a"b`, `"a";v=1`, "\xff", strings.Repeat("k", 256)} {
		f.Add(seed)
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	f.Fuzz(func(t *testing.T, value string) {
		key, err := parseKey([]string{value})
		if err != nil {
			return
		}
		if len(key) < 1 || len(key) > 255 || bytes.ContainsFunc([]byte(key), func(c rune) bool { return c < 0x20 || c >= 0x7f }) {
			t.Fatalf("%q gave the key %q", value, key)
		}
		quoted := `"` + escape.Replace(key) + `"`
		if value = strings.Trim(value, " \t"); value != key && value != quoted && !strings.HasPrefix(value, quoted+";") {
			t.Fatalf("%q is no spelling of the key %q", value, key)
		}
		if again, err := parseKey([]string{quoted}); again != key {
			t.Fatalf("%s gave %q, %v", quoted, again, err)
		}
	})
}

// Whatever a store hands back is refused, or else can be replayed and means one thing.
func FuzzRecord(f *testing.F) {
	f.Add([]byte{})
	f.Add(encodeNoResult("it was too large"))
	f.Add(broken.encode())
	f.Add(encode([]byte("ok"), 201, http.Header{"Link": {"a", ""}, "Content-Type": nil}, anyField))
	f.Fuzz(func(t *testing.T, data []byte) {
		saved, ok := decode(data)
		if !ok {
			return
		}
		again, ok := decode(encode(saved.body, saved.status, maps.Collect(saved.header), anyField))
		if !ok || again.status != saved.status || !bytes.Equal(again.body, saved.body) || !reflect.DeepEqual(maps.Collect(saved.header), maps.Collect(again.header)) {
			t.Fatalf("%v came back as %v", saved, again)
		}
		replay(httptest.NewRecorder(), new(http.Request), saved)
	})
}

func FuzzResult(f *testing.F) {
	f.Add([]byte("ok"), "Link", "a", "", uint8(1))
	f.Fuzz(func(t *testing.T, body []byte, name, first, second string, status uint8) {
		header := map[string][]string{name: {first, second}}
		got, ok := decode(encode(bytes.Clone(body), 200+int(status), header, anyField))
		if !ok || got.status != 200+int(status) || !reflect.DeepEqual(maps.Collect(got.header), header) || !bytes.Equal(got.body, body) {
			t.Fatalf("%v and %q came back as %v", header, body, got)
		}
	})
}

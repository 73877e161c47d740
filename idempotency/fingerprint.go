package idempotency

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// fingerprint returns the digest of what a repeat must have in common with the
// request, whose content is what [contentOf] returns.
func fingerprint(req *http.Request, content []byte) [32]byte {
	return digest(content, siteOf(req.Host), req.Method, sentPath(req), req.URL.EscapedPath(), req.URL.RawQuery)
}

// sentPath returns the path as the client sent it. Outer code may have changed the
// one in the URL: [http.StripPrefix] makes /7 of both /charges/7 and /refunds/7.
func sentPath(req *http.Request) string {
	path, _, _ := strings.Cut(req.RequestURI, "?")
	if path == "" {
		return req.URL.EscapedPath() // the request did not come through a server
	}
	if strings.HasPrefix(path, "/") {
		return path
	}
	absolute, err := url.ParseRequestURI(path) // as a proxy is asked: http://host/path
	if err != nil {
		return path
	}
	return absolute.EscapedPath()
}

// firstFingerprint is the fingerprint that the first release stored. It has fewer
// fields, so it never equals that of another request of this release.
func firstFingerprint(req *http.Request, body []byte) [32]byte {
	if len(body) == 0 {
		body = []byte(req.PostForm.Encode())
	}
	return digest(body, req.Method, req.URL.EscapedPath(), req.URL.RawQuery)
}

// siteOf returns the name in a Host header, which may tell one tenant from
// another. A port or an IP address tells only which server was reached.
func siteOf(host string) string {
	name, _, _ := strings.Cut(host, ":")
	if strings.HasPrefix(name, "[") || !strings.ContainsFunc(name, notInIPv4) {
		return ""
	}
	return strings.ToLower(name)
}

func notInIPv4(c rune) bool { return c != '.' && (c < '0' || c > '9') }

var (
	errBodyConsumed = errors.New("the body is shorter than its Content-Length, so code outside the middleware has read it; " +
		"that code must put the body back, or set ContentLength if it replaces the body")
	errBodyUnsized = errors.New("the body is empty and has no Content-Length, so code outside the middleware may have read it")
)

// contentOf returns what stands for the request's body in its fingerprint. body
// is what was left to read of it, which is not all if outer code has read some.
func contentOf(req *http.Request, body []byte) ([]byte, error) {
	isBlank := len(bytes.TrimSpace(body)) == 0 // a JSON decoder may leave a line's end
	isShort := int64(len(body)) < req.ContentLength
	isDecoded := !isBlank && len(req.Header["Content-Encoding"]) > 0 // its length is that of the compressed body
	switch {
	case isBlank && req.MultipartForm != nil && len(req.MultipartForm.Value)+len(req.MultipartForm.File) > 0:
		return parsedMultipart(req.MultipartForm)
	case isBlank && len(req.PostForm) > 0:
		return []byte(req.PostForm.Encode()), nil
	case isBlank && req.ContentLength < 0:
		return nil, errBodyUnsized
	case isShort && !isDecoded:
		return nil, errBodyConsumed
	}
	if boundary := boundaryOf(req.Header); boundary != "" {
		// A client that builds its form again for a retry draws a new boundary.
		sum := digest(nil, strings.Split(string(body), "--"+boundary)...)
		return sum[:], nil
	}
	return body, nil
}

// boundaryOf returns the boundary of a multipart body, or "" for any other.
func boundaryOf(header http.Header) string {
	values := header["Content-Type"]
	if len(values) == 0 || !strings.HasPrefix(values[0], "multipart/") {
		return ""
	}
	_, params, _ := mime.ParseMediaType(values[0]) // nonsense has no parameters
	return params["boundary"]
}

// parsedMultipart returns a digest of a form's values and files.
func parsedMultipart(form *multipart.Form) ([]byte, error) {
	fields := []string{url.Values(form.Value).Encode()}
	for _, name := range slices.Sorted(maps.Keys(form.File)) {
		for _, header := range form.File[name] {
			file, err := header.Open()
			if err != nil {
				return nil, err
			}
			hash := sha256.New()
			_, err = io.Copy(hash, file)
			if err := errors.Join(err, file.Close()); err != nil {
				return nil, err
			}
			fields = append(fields, name, header.Filename, header.Header.Get("Content-Type"), string(hash.Sum(nil)))
		}
	}
	sum := digest(nil, fields...)
	return sum[:], nil
}

// digest returns the SHA-256 of the fields and the body. Each is preceded by
// its length, so that no other list has the same bytes.
func digest(body []byte, fields ...string) (sum [32]byte) {
	head := make([]byte, 0, 512)
	for _, field := range fields {
		head = binary.BigEndian.AppendUint64(head, uint64(len(field)))
		head = append(head, field...)
	}
	head = binary.BigEndian.AppendUint64(head, uint64(len(body)))
	hash := sha256.New()
	hash.Write(head)
	hash.Write(body)
	hash.Sum(sum[:0])
	return sum
}

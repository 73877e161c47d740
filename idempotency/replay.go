package idempotency

import (
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// replay answers a repeat with what its key's run has left.
func replay(w http.ResponseWriter, req *http.Request, saved result) {
	if saved.status == noResult {
		problem{http.StatusGone, "the request was processed, but " + string(saved.body), applied}.send(w)
		return
	}
	saved.header.Set("Idempotency-Replay", "true")

	// Compression inside the middleware chose a coding for the first request, which
	// this one may not accept.
	coding := saved.header.Get("Content-Encoding")
	switch {
	case coding == "" || accepts(req.Header, coding):
		saved.send(w)
	case strings.EqualFold(coding, "gzip"):
		saved.sendUnzipped(w)
	case lists(saved.header["Vary"], "Accept-Encoding"):
		problem{http.StatusNotAcceptable, "the request has been answered, and its response needs Accept-Encoding: " + coding, applied}.send(w)
	default:
		saved.send(w) // the handler sends this coding to everyone
	}
}

func (r result) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	if len(r.body) > 0 {
		_, _ = w.Write(r.body) // a client that misses it asks again
	}
}

func (r result) sendUnzipped(w http.ResponseWriter) {
	plain, err := gzip.NewReader(bytes.NewReader(r.body))
	if err != nil {
		r.send(w) // it is empty or no gzip, as it was the first time
		return
	}
	r.header.Del("Content-Encoding")
	r.header.Del("Content-Length")
	result{status: r.status, header: r.header}.send(w)
	_, _ = io.Copy(w, plain) // a client that misses it asks again
}

// accepts reports whether a request's Accept-Encoding admits a coding.
func accepts(header http.Header, coding string) bool {
	accepted := false
	for item := range strings.SplitSeq(strings.Join(header["Accept-Encoding"], ","), ",") {
		name, weight, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(item, " ", "")), ";q=")
		quality, err := strconv.ParseFloat(weight, 64)
		wanted := err != nil || quality > 0
		if strings.EqualFold(name, coding) {
			return wanted
		}
		if name == "*" {
			accepted = wanted
		}
	}
	return accepted
}

// lists reports whether the values of a header field, which are lists, have an item.
func lists(values []string, item string) bool {
	for _, value := range values {
		for listed := range strings.SplitSeq(value, ",") {
			if strings.EqualFold(strings.TrimSpace(listed), item) {
				return true
			}
		}
	}
	return false
}

// replayable reports whether a field of a response's header is the handler's own,
// and is as true of a replay as of the first response. outer is the header as the
// handler found it.
func replayable(name string, header, outer http.Header) bool {
	switch http.CanonicalHeaderKey(name) {
	case "Set-Cookie", "Date", "Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization",
		"Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade":
		return false
	}
	if lists(header["Connection"], name) || strings.HasPrefix(name, http.TrailerPrefix) {
		return false
	}
	before, inherited := outer[name]
	return !inherited || !slices.Equal(before, header[name])
}

package idempotency

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// replay answers a repeat with what its key's run has left.
func replay(w http.ResponseWriter, req *http.Request, saved savedResult) {
	if saved.status == noResult {
		problem{http.StatusGone, "the request was processed, but " + string(saved.body), applied}.send(w)
		return
	}
	header, coding := w.Header(), ""
	for name, values := range saved.header {
		header[name] = values
		if name == "Content-Encoding" {
			coding = strings.Join(values, ", ")
		}
	}
	header["Idempotency-Replay"] = []string{"true"}

	// Compression inside the middleware chose a coding for the first request, which
	// this one may not accept.
	switch {
	case coding == "" || accepts(req.Header, coding):
		respond(w, saved.status, saved.body)
	case strings.EqualFold(coding, "gzip"):
		respondUnzipped(w, saved.status, saved.body)
	case lists(header["Vary"], "Accept-Encoding"):
		for name := range saved.header {
			delete(header, name)
		}
		problem{http.StatusNotAcceptable, "the request has been answered, and its response needs Accept-Encoding: " + coding, applied}.send(w)
	default:
		respond(w, saved.status, saved.body) // the handler sends this coding to everyone
	}
}

func respond(w http.ResponseWriter, status int, body []byte) {
	w.WriteHeader(status)
	if len(body) > 0 {
		_, _ = w.Write(body) // a client that misses it asks again
	}
}

func respondUnzipped(w http.ResponseWriter, status int, body []byte) {
	plain, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		respond(w, status, body) // it is empty or no gzip, as it was the first time
		return
	}
	w.Header().Del("Content-Encoding")
	w.Header().Del("Content-Length")
	w.WriteHeader(status)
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

package idempotency

import (
	"encoding/binary"
	"net/http"
)

// format is the version of a record's ID and of the encoding of its result. A
// record of another format is refused.
const format = 1

// noResult is the status of a run that cannot be replayed. The body says why.
const noResult = 0

// A result is what a run leaves for its repeats; [Guard.Do] uses the status 200.
// An encoded result is its body, its header fields, and a footer: the body's
// length in 8 bytes and the status in 2. The body comes first so that it need
// not be copied. A field is its name, the number of its values, and the values.
// Numbers there are uvarints, and each string follows its length.
const footerSize = 8 + 2

// encode appends the rest of a result to its body. It leaves out the header
// fields for which keep is false.
func encode(body []byte, status int, header http.Header, keep func(name string) bool) []byte {
	data := body
	for name, values := range header {
		if !keep(name) {
			continue
		}
		data = appendString(data, name)
		data = binary.AppendUvarint(data, uint64(len(values)))
		for _, value := range values {
			data = appendString(data, value)
		}
	}
	data = binary.BigEndian.AppendUint64(data, uint64(len(body)))
	return binary.BigEndian.AppendUint16(data, uint16(status))
}

func anyField(string) bool { return true }

// encodeNoResult encodes the reason why there is nothing to replay.
func encodeNoResult(reason string) []byte {
	return encode([]byte(reason), noResult, nil, nil)
}

func appendString(data []byte, s string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(s))), s...)
}

// A savedResult is an encoded result that is known to be whole. Its header stays
// encoded, since a replay needs no map of its own.
type savedResult struct {
	status int // or noResult
	fields string
	body   []byte
}

func (s savedResult) failed() bool { return s.status >= http.StatusInternalServerError }

// decode reports whether data is an encoded result. The body is part of data.
func decode(data []byte) (s savedResult, ok bool) {
	end := len(data) - footerSize
	if end < 0 {
		return savedResult{}, false
	}
	size := binary.BigEndian.Uint64(data[end:])
	s.status = int(binary.BigEndian.Uint16(data[end+8:]))
	if size > uint64(end) || s.status != noResult && (s.status < 200 || s.status > 999) {
		return savedResult{}, false
	}
	s.body, s.fields = data[:size:size], string(data[size:end])
	fields := decoder{rest: s.fields}
	for fields.rest != "" {
		fields.string()
		for range fields.count() {
			fields.string()
		}
	}
	return s, !fields.damaged
}

// header yields the name and the values of each header field.
func (s savedResult) header(yield func(string, []string) bool) {
	fields := decoder{rest: s.fields}
	for fields.rest != "" {
		name := fields.string()
		values := make([]string, fields.count())
		for i := range values {
			values[i] = fields.string()
		}
		if !yield(name, values) {
			return
		}
	}
}

type decoder struct {
	rest    string
	damaged bool
}

// count reads a number of things to come, each of which takes at least a byte.
func (d *decoder) count() int {
	n, size := binary.Uvarint([]byte(d.rest[:min(len(d.rest), binary.MaxVarintLen64)]))
	if size <= 0 || n > uint64(len(d.rest)-size) {
		d.rest, d.damaged = "", true
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

func (d *decoder) string() string {
	n := d.count()
	s := d.rest[:n]
	d.rest = d.rest[n:]
	return s
}

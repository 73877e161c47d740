package words

import (
	"regexp"
	"slices"
	"strings"
)

// A Key tells what a name says of its value.
type Key uint8

// The verdicts on a name.
const (
	NoKey    Key = iota
	MaybeKey     // no sure key, yet the request may be safe to repeat: a request id, or the grant of a token
	IsKey
)

// vendorKeys are the idempotency keys whose names do not say so, as Fold spells them.
// A test holds them to the list in retrykit/keyname.go.
var vendorKeys = []string{
	"callerreference", "clientorderid", "clientrequesttoken", "clienttoken", "customertransactionid",
	"insertid", "natsmsgid", "paypalrequestid", "repeatabilityrequestid", "webhookid", "xamznclienttoken",
	"xforgejodelivery", "xgiteadelivery", "xgithubdelivery", "xgogsdelivery", "xlineretrykey",
	"xpayoutidempotency", "xuniquetransactionid",
}

// notKeys are the values of a switch, and of a variable that was never set.
var notKeys = []string{"", "true", "false", "yes", "no", "on", "off", "none", "null", "nil", "<nil>", "undefined"}

var (
	// dedupWord matches "dedup" at the start of a word: in dedup_key and
	// MessageDeduplicationId, but not in X-Forwarded-Upstream or forwardedUpstream.
	dedupWord = regexp.MustCompile(`(^|[^a-zA-Z])(?i:de[-_]?dup)|De[dD]up|DEDUP|deduplication`)

	// keySuffix matches the end of a folded name that says that its value is the key itself.
	keySuffix = regexp.MustCompile(`(key|id|token)$`)

	fieldInText = regexp.MustCompile(`([A-Za-z][\w-]{2,})\\?["']?\s*[:=>]\s*\\?["']?`)
)

// VendorKey reports whether a header is a key, though its name does not say so.
// It takes any X-…-Delivery for one, since webhooks copy X-GitHub-Delivery.
func VendorKey(header string) bool {
	name := bare(header)
	return slices.Contains(vendorKeys, name) || strings.HasPrefix(name, "x") && strings.HasSuffix(name, "delivery")
}

// HeaderKey judges the name of a header. Where its value is known, [Keys.InHeader] is more exact.
func HeaderKey(name string) Key {
	if speaksOfKeys(name) || VendorKey(name) {
		return IsKey
	}
	return NoKey
}

// FieldKey judges the name of a body or query field.
func FieldKey(name string) Key {
	if len(name) < len("dedup") {
		return NoKey
	}
	switch folded := bare(name); {
	case folded == "requestid", folded == "granttype":
		return MaybeKey
	case folded == "webhookid":
		return NoKey // in a body it names a subscription, and no delivery
	case speaksOfKeys(name), slices.Contains(vendorKeys, folded):
		return IsKey
	}
	return NoKey
}

// speaksOfKeys reports whether a name has a word for idempotency or deduplication.
func speaksOfKeys(name string) bool {
	folded := bare(name)
	return strings.Contains(folded, "idempoten") || strings.Contains(folded, "dedup") && dedupWord.MatchString(name)
}

// Keys are further names of idempotency keys, which the user has configured.
type Keys []string

// Has reports whether a name is one of them.
func (ks Keys) Has(name string) bool {
	return slices.ContainsFunc(ks, func(k string) bool { return bare(k) == bare(name) })
}

// Header judges the name of a header.
func (ks Keys) Header(name string) Key {
	if ks.Has(name) {
		return IsKey
	}
	return HeaderKey(name)
}

// InHeader reports whether a header carries a key. Its value may have holes.
//
// A constant is a key only under a name that leaves no doubt. Under any other,
// such as X-Express-Delivery or X-Dedup-Window, it is a setting.
func (ks Keys) InHeader(name, value string) bool {
	if ks.Header(name) != IsKey || slices.Contains(notKeys, strings.ToLower(strings.Trim(value, "\" \t"))) {
		return false
	}
	if strings.Contains(value, Hole) {
		return true
	}
	folded := bare(name)
	return ks.Has(name) || slices.Contains(vendorKeys, folded) || keySuffix.MatchString(folded)
}

// Field judges the name of a body or query field.
func (ks Keys) Field(name string) Key {
	if ks.Has(name) {
		return IsKey
	}
	return FieldKey(name)
}

// InText finds a key's field in a body, query or format string.
// It returns the field's name and the offset at which its value starts.
func (ks Keys) InText(text string) (name string, value int) {
	for _, m := range fieldInText.FindAllStringSubmatchIndex(text, -1) {
		if name := text[m[2]:m[3]]; ks.Field(name) != NoKey {
			return name, m[1]
		}
	}
	return "", 0
}

package serve

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/retrylint/retrylint/internal/ir"
	"github.com/retrylint/retrylint/internal/known/words"
)

// Hints are what a name says of keys.
type Hints uint8

// The hints.
const (
	Key       Hints = 1 << iota // it names an idempotency key
	MessageID                   // it names the id of a message
	Dedupe                      // it names a store of what has been done
)

// Suffice reports whether code with these hints may have a gate.
func (h Hints) Suffice() bool { return h&Key != 0 || h&(MessageID|Dedupe) == MessageID|Dedupe }

var (
	keyName   = regexp.MustCompile(`idempoten(t|cy|ce)(request|operation)?(key|id|token|uuid)?(header|headername|(from)?(context|ctx)(key)?|from)?$`)
	vague     = regexp.MustCompile(`(?i)idempoten(t|cy|ce)$`)
	messageID = regexp.MustCompile(`(event|evt|msg|message|delivery|envelope|webhook|notification|notice|job|command)\w*\.(id|uuid)$|(event|evt|msg|message|delivery)(id|uuid)$|^\.id$`)
)

// HintsOf judges a header, a text, a variable, a function, or a field with its type: "Event.ID".
// The extra names are those of keys that the user has configured.
func HintsOf(name string, extra words.Keys) (h Hints) {
	isHeader := strings.Contains(name, "-") // as a field or a parameter, a vendor's name may mean something else
	name = words.Fold(name)
	has := func(word string) bool { return strings.Contains(name, word) }
	if has("idem") || has("dedup") || has("processed") || has("seen") {
		h |= Dedupe
	}
	if has(" ") || has("nonce") {
		return h
	}
	last := name[strings.LastIndexAny(name, ".:")+1:]
	if has("idempoten") && keyName.MatchString(last) || isHeader && words.VendorKey(last) || extra.Has(last) {
		return h | Key
	}
	if strings.HasSuffix(name, "id") && messageID.MatchString(name) {
		h |= MessageID
	}
	return h
}

// Vague reports whether a name says only that something has to do with idempotency, as that of a store may.
func Vague(name string) bool { return vague.MatchString(name) }

// A Job is what the name of a function says that it does.
type Job uint8

// The jobs.
const (
	Acts     Job = iota // the name says nothing more
	Chore               // it decodes, checks or answers
	Builds              // it makes a value, if it returns one
	Looks               // it reads
	Claims              // it may begin a keyed piece of work
	Saves               // it records something
	Releases            // it gives something up
	Refuses             // it asks for a message to be delivered again
)

var jobs = map[Job]string{
	Chore: " decode encode marshal unmarshal parse validate valid verify bind should must read hash fingerprint digest serialize deserialize" +
		" normalize sanitize authenticate close flush respond reply ack acknowledge commit" +
		" sleep wait unwrap decrypt compress decompress ",
	Builds:   " format new build to from convert extract construct ",
	Looks:    " get find list load lookup look select query fetch count exists has is contains check seen already was peek retrieve search ",
	Claims:   " begin start reserve claim acquire lock try ",
	Saves:    " set save put store complete finish finalize mark record update upsert create insert add remember done write cache persist resolve fail succeed ",
	Releases: " release delete del remove forget unlock abort abandon clear drop cancel unmark evict ",
	Refuses:  " nack nak requeue ",
}

// JobOf judges the bare name of a function by its first word.
func JobOf(name string) Job {
	if end := strings.IndexFunc(name[min(1, len(name)):], unicode.IsUpper); end >= 0 {
		name = name[:end+1]
	}
	word := " " + strings.ToLower(name) + " "
	for job, words := range jobs {
		if strings.Contains(words, word) {
			return job
		}
	}
	return Acts
}

var (
	storeName = regexp.MustCompile(`(?i)store|storage|cache|repo|idem|dedup|ledger|keys|record|kv`)
	fetches   = regexp.MustCompile(`Get|Header|Value|Peek|Query|Param|Locals|Form`)
	standIn   = regexp.MustCompile(`(?i)mock|fake|stub|^noo?p|^null|^unimplemented`)
)

// NamesStore reports whether the name of a type or a variable may be that of a store.
func NamesStore(name string) bool { return storeName.MatchString(name) }

// StandsIn reports whether a type is named as one that takes the place of a real one.
func StandsIn(typ string) bool { return standIn.MatchString(ir.Last(typ)) }

// Fetches reports whether a method is named as one that returns a header or a parameter, given its name.
func Fetches(method string) bool { return fetches.MatchString(method) }

// PassesContext reports whether a function that returns a context is named as one whose result ends with its argument.
func PassesContext(name string) bool {
	return !strings.Contains(name, "Without") && (strings.HasPrefix(name, "Start") || strings.Contains(name, "With") || name == "NewContext")
}

package guess

// These guesses say what a reply means, from the texts and the fields that the code looks for in it.
var (
	// ThrottledText keeps a branch for throttling from being taken on other failures.
	ThrottledText = define("throttled-text",
		"a text about a rate limit is found only in a reply that throttles",
		`strings.Contains(string(body), "rate limit")`,
		`(?i)rate.?limit|too many requests|throttl`)
)

package guess

// These guesses say what a request is for, from its address and its body.
var (
	// Probe keeps retry4xx off a loop that waits for a server to come up.
	Probe = define("probe",
		"a read of a health, ready or ping endpoint only asks whether a server is up",
		`http.Get(base + "/healthz")`,
		`(?i:[/_](health[a-z_-]*|ready[a-z]*|readiness|live(z|ness)?|ping)(/[a-z]*)?(\?|$))|\.(Ping|Health\w*|Ready\w*)$|Health\w*\.Check$`)

	// ReadProcedure tells the reads of an RPC protocol, which sends every call as a POST, from its writes.
	ReadProcedure = define("read-procedure",
		"a remote procedure whose name begins with a verb such as get or list changes nothing",
		`{"jsonrpc": "2.0", "method": "getBlockCount"}`,
		`(?i)(^|[_./:])((get|list|query|search|find|describe|read|fetch|lookup|estimate|count)[a-z0-9_]*|(?-i:[iI]s|[hH]as)(?-i:[A-Z]|_)\w+|`+
			`status|ping|health|version|info|stat)$|^eth_(call|blockNumber|chainId|gasPrice|feeHistory|syncing|accounts|maxPriorityFeePerGas)$`)

	// TokenReply tells the grant of a token where its address is not known.
	TokenReply = define("token-reply",
		"a POST whose reply holds an access token only asks for one",
		"Token string `json:\"access_token\"`",
		`(?i)^access_?token$`)

	// CreatingProcedure overrules ReadProcedure.
	CreatingProcedure = define("creating-procedure",
		"a remote procedure that gets something new, or also creates or changes it, is no read",
		`{"jsonrpc": "2.0", "method": "getnewaddress"}`,
		`(?i)get_?(new|next|raw_?change)|(or|and)_?(create|add|insert|set|modify|update|delete|replace|incr)`)
)

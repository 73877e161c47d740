package guess

// These guesses say what a function does whose code is not run, from its name.
var (
	// LocalMethod keeps the Close or the Marshal of a client library from counting as a request.
	LocalMethod = define("local-method",
		"a function that closes, converts or validates stays on this machine",
		`err := order.Validate()`,
		`^(Close|(Un)?[mM]arshal\w*|Validate|Parse|Sync|Unwrap|Cause|Unpack|Pack)$`)

	// FatalCall lets the Fatal of any logger end a retry.
	FatalCall = define("fatal-call",
		"a function named Fatal, Panic or Exit that is given a message or a status does not return",
		`logger.Fatalf("giving up: %v", err)`,
		`^(Fatal|Panic|Exit)(f|ln|w|Context|Ctx|Depthf?|S)?$`)

	// LogPackage keeps a logger from being read, and from changing what it is given.
	LogPackage = define("log-package",
		"a package that is named as a logging, tracing or metrics library only records what it is given",
		`logrus.WithField("request", req).Warn("retrying")`,
		`/(logrus|zap|zerolog|log15|glog|klog|logr|go-hclog|go-logging|seelog)(/|$)`)
)

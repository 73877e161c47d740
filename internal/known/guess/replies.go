package guess

// These guesses say what a reply means, from the fields and the texts that the code looks for in it.
// The words of the code's own logs and errors are never read.
var (
	// FaultField makes a reply that has come with a good status a failure, on the paths that find the field set.
	FaultField = define("fault-field",
		"a reply tells of a failure in a field that is named for an error or a code",
		`if reply.ErrCode != 0 {`,
		`(?i)^((err|error|ret|result|return|resp|status)?_?(code|no)|err|errors?|ret|(err|error)_?(msg|message)|failed|retry|retryable)$`)

	// SuccessFlag does the same on the paths that find the flag clear.
	SuccessFlag = define("success-flag",
		"a reply tells of a failure by clearing a flag that is named for success",
		`if !reply.OK {`,
		`(?i)^((is)?success(ful)?|ok)$`)

	// StatusField does the same on the paths that find a status other than OK.
	StatusField = define("status-field",
		"a reply tells of a failure by a status field that is other than 200 or ok",
		`if reply.Status != "ok" {`,
		`(?i)^(status|stat|result|msg|message)$`)

	// FailureText does the same on the paths that find the text in any field.
	FailureText = define("failure-text",
		"a reply tells of a failure by a word such as error, failed or busy",
		`if reply.Result == "busy" {`,
		`(?i)^(err|error|fail|failed|failure|busy|retry|try.?again|unavailable|overloaded)$`)

	// ProgressText tells a poll from a retry where the code makes an error of either.
	ProgressText = define("progress-text",
		"a reply that is searched for a word such as pending or done reports on a job, and has not failed",
		`if job.Stage == "pending" { return errNotYet }`,
		`(?i)pending|slow_down|in.?progress|running|queued|processing|(^|[^l])ready|\bdone\b|(^|[^n])complete|finished|succeeded|\bactive\b|waiting|provision`)

	// ProgressField does the same for a state that is no text.
	ProgressField = define("progress-field",
		"a reply that is asked for its state or whether it is ready reports on a job, and has not failed",
		`if !job.Ready { return errNotYet }`,
		`(?i)^(is)?(\w*state|phase|ready\w*|done|completed?|finished|pending|running|progress)$`)

	// ThrottledText keeps a branch for throttling from being taken on other failures.
	ThrottledText = define("throttled-text",
		"a text about a rate limit is found only in a reply that throttles",
		`strings.Contains(string(body), "rate limit")`,
		`(?i)rate.?limit|too many requests|throttl`)

	// StatusText lets code classify an error by the status in its text.
	StatusText = define("status-text",
		"a number from 400 to 599 is found in the text of a reply or an error only if it is the status",
		`strings.Contains(err.Error(), "503")`,
		`(^|\D)[45]\d\d(\D|$)`)

	// NetworkText keeps a branch for a broken connection from being taken on a status.
	NetworkText = define("network-text",
		"a text about the connection is not found in a failure that has a status",
		`strings.Contains(err.Error(), "connection reset")`,
		`(?i)connection|timeout|timed out|\beof\b|broken pipe|\btls\b|\bdial\b|no such host|network|deadline exceeded|context canceled|certificate|x509|goaway`)

	// ErrorConstructor keeps a call into a client library from counting as an operation that has succeeded.
	ErrorConstructor = define("error-constructor",
		"a function out of sight that returns only an error, and is named for making one, makes one",
		`return log.Errorf("no such order")`,
		`^Newf?$|Error`)

	// HandleType keeps an attempt on another connection from looking like other work.
	HandleType = define("handle-type",
		"a client or a connection that is borrowed from a pool is no part of the item of work",
		`conn := <-pool.idle`,
		`(Client|Conn|Connection|Session)$|^(client|conn|connection|session)$`)
)

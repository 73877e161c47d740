package library

// kubernetesWait leaves out Until, Forever and their like, which run workers.
func kubernetesWait() *Library {
	backoff := func(condition Arg, pass Passing, k Knobs) Run {
		k[Repeat], k[Ends], k[Exhaust] = UntilDone, on, on
		return Run{condition, pass, k}
	}
	poll := func(condition Arg, pass Passing, k Knobs) Run {
		k[Repeat], k[Endless], k[Exhaust] = Polling, on, on
		return Run{condition, pass, k}
	}
	return &Library{
		Name:   "Kubernetes wait",
		Paths:  []string{"k8s.io/apimachinery/pkg/util/wait"},
		Policy: "Backoff",
		Fields: map[Knob]string{Limit: "Steps", Wait: "Duration", Factor: "Factor", Ceiling: "Cap", Jitter: "Jitter"},
		Calls: Calls{
			"ExponentialBackoff":            backoff(1, PassNothing, Knobs{Parent: Arg(0)}),
			"ExponentialBackoffWithContext": backoff(2, PassContext, Knobs{Context: Arg(0), Parent: Arg(1)}),

			"Poll PollImmediate":                       poll(2, PassNothing, Knobs{Wait: Arg(0), Elapsed: Arg(1)}),
			"PollWithContext PollImmediateWithContext": poll(3, PassContext, Knobs{Context: Arg(0), Wait: Arg(1), Elapsed: Arg(2)}),
			"PollInfinite PollImmediateInfinite":       poll(1, PassNothing, Knobs{Wait: Arg(0)}),
			"PollUntil PollImmediateUntil":             poll(1, PassNothing, Knobs{Wait: Arg(0), Context: Unknown{}}),
			"PollUntilContextCancel":                   poll(3, PassContext, Knobs{Context: Arg(0), Wait: Arg(1)}),
			"PollUntilContextTimeout":                  poll(4, PassContext, Knobs{Context: Arg(0), Wait: Arg(1), Deadline: Arg(2)}),

			"PollUntilWithContext PollImmediateUntilWithContext PollInfiniteWithContext PollImmediateInfiniteWithContext": poll(
				2, PassContext, Knobs{Context: Arg(0), Wait: Arg(1)}),

			"Backoff.DelayFunc": Make{"DelayFunc", Knobs{Parent: Arg(0), Limit: NoLimit}},
			"DelayFunc.Until":   Run{4, PassContext, Knobs{Parent: receiver, Context: Arg(1), Repeat: Polling, Exhaust: on}},
			"Jitter":            Random{},
		},
		Remedies: []Remedy{{Rule: "fixeddelay", Title: addJitter, At: "Backoff.Jitter", Edit: Assign("0.5")}},
	}
}

func kubernetesRetry() *Library {
	return &Library{Name: "client-go retry", Paths: []string{"k8s.io/client-go/util/retry"}, Source: true}
}

// kubernetesClient leaves out the client's own retry, which is of a failure that the server says is passing.
// A Create mostly names its object, so that the server refuses a second one. The adapter knows when it does not.
func kubernetesClient() *Library {
	const clients = "{kubernetes/typed/*,dynamic,metadata}.*"
	return &Library{
		Name:    "client-go",
		Paths:   []string{"k8s.io/client-go", "k8s.io/apimachinery/pkg/api/errors", "k8s.io/apimachinery/pkg/apis/meta/v1"},
		Service: kubernetesAPI(),
		Signs:   map[string]string{"{Get,List,Create,Update,Delete,Patch,Apply}Options": "dynamic.Client"},
		Calls: Calls{
			clients + ".{Get,List,Update,UpdateStatus,Delete,DeleteCollection,Apply,ApplyStatus}": Operate{Effect: Read},
			clients + ".{Create,Patch}": Operate{},

			"IsBadRequest": Is("400"), "IsUnauthorized": Is("401"), "IsForbidden": Is("403"), "IsNotFound": Is("404"),
			"IsMethodNotSupported": Is("405"), "IsConflict IsAlreadyExists": Is("409"), "IsGone IsResourceExpired": Is("410"),
			"IsInvalid": Is("422"), "IsTooManyRequests": Is("429"), "IsInternalError IsServerTimeout": Is("500"),
			"IsUnexpectedServerError": Is("502"), "IsServiceUnavailable": Is("503"), "IsTimeout": Is("504"),
		},
	}
}

func kubernetesAPI() *Service {
	return &Service{Wire: REST, Errors: []Error{{Type: "k8s.io/apimachinery/pkg/api/errors.StatusError", Methods: "Status"}}}
}

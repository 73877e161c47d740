package library

// temporal runs an activity until it succeeds. That is what it is for, and a workflow can be cancelled, so its end is not judged.
func temporal() *Library {
	activity := Schedule{Work: Arg(1), Args: Arg(2), Set: Knobs{
		Repeat: OnFailure, Endless: on, Limit: Arg(0), AbortIf: Func("final"), Context: Unknown{},
		Wait: second, Factor: Const(2), Ceiling: 100 * second, Shortens: Always,
	}}
	return &Library{
		Name:     "Temporal",
		Paths:    []string{"go.temporal.io/sdk"},
		Rules:    "keyinloop nokey",
		Replayed: "internal.Context",
		Service:  &Service{},
		Calls: Calls{
			"workflow.With{,Local}ActivityOptions": Connect{Limit: Field{Arg(1), "RetryPolicy.MaximumAttempts"}},
			"workflow.WithRetryPolicy":             Connect{Limit: Field{Arg(1), "MaximumAttempts"}},
			"workflow.Execute{,Local}Activity":     activity,

			// A derived context keeps the options of its parent.
			"workflow.With* workflow.NewDisconnectedContext": Lend{},

			"temporal.NewNonRetryableApplicationError": MarkError{},
			"final": IsMarked{},
		},
	}
}

// controllerRuntime runs Reconcile again after any error, by design. Only a key that it makes anew is a fault.
func controllerRuntime() *Library {
	reconcile := func(reconciler Value) Schedule {
		return Schedule{Work: reconciler, Method: "Reconcile", Set: Knobs{
			Repeat: OnFailure, Endless: on, AbortIf: Func("final"), Context: Unknown{},
			Wait: 5 * millisecond, Factor: Const(2), Ceiling: 1000 * second,
		}}
	}
	const clients = "pkg/client.{Client,WithWatch,Reader,Writer,StatusWriter,SubResourceWriter}"
	return &Library{
		Name:    "controller-runtime",
		Paths:   []string{"sigs.k8s.io/controller-runtime"},
		Rules:   "keyinloop",
		Service: kubernetesAPI(),
		Calls: Calls{
			"pkg/builder.*Builder.{Complete,Build}": reconcile(Arg(1)),
			"pkg/controller.New":                    reconcile(Field{last, "Reconciler"}),
			"pkg/reconcile.TerminalError":           MarkError{},
			"final":                                 IsMarked{},

			clients + ".{Get,List,Update,Delete,DeleteAllOf}": Operate{Effect: Read},
			clients + ".{Create,Patch}":                       Operate{},
		},
	}
}

// terraform retries in a goroutine, behind a poll for a state, which is too indirect to be read. Its adapter has Retry
// and RetryContext. A provider cannot choose their waits, and they always end, so neither is judged.
func terraform() *Library {
	return &Library{
		Name:   "Terraform",
		Paths:  []string{"github.com/hashicorp/terraform-plugin-sdk", "github.com/hashicorp/terraform"},
		Source: true,
		Rules:  "nokey keyinloop keyreuse retry4xx bodyreuse bodyleak nestedretry timebudget",
		Calls:  Calls{"helper/{id,resource}.{,Prefixed}UniqueId": Random{}},
	}
}

// goKit makes each attempt of lb.Retry in a goroutine. Its adapter has that, and the balancers and their lists of endpoints are read.
func goKit() *Library {
	return &Library{Name: "go-kit", Paths: []string{"github.com/go-kit/kit/sd/lb", "github.com/go-kit/kit/sd"}, Source: true}
}

// asynq runs a task again after any error, 25 times unless the code that enqueues it says otherwise.
func asynq() *Library {
	task := Schedule{Work: last, Method: "ProcessTask", Set: Knobs{
		Repeat: OnFailure, Limit: Const(26), AbortIf: Func("skipped"), Context: Unknown{},
		Wait: 15 * second, Jitter: Const(2),
	}}
	return &Library{
		Name:    "asynq",
		Paths:   []string{"github.com/hibiken/asynq"},
		Rules:   "keyinloop nokey",
		Service: &Service{},
		Calls:   Calls{"ServeMux.Handle{,Func} Server.{Run,Start}": task},
	}
}

// collector is the OpenTelemetry Collector. Given WithRetry, its exporter helper
// pushes the data again after any error that is not marked as permanent.
func collector() *Library {
	const helper, errors = "exporter/exporterhelper{,/xexporterhelper}.", "consumer/consumererror."
	push := Schedule{Work: Arg(-2), Method: "push", Set: Knobs{
		Options: options, Endless: on, Elapsed: 300 * second, AbortIf: Func(errors + "IsPermanent"), Context: Unknown{},
		Wait: 5 * second, Factor: Const(1.5), Ceiling: 30 * second, Jitter: Const(0.5),
	}}
	return &Library{
		Name:    "OpenTelemetry Collector",
		Paths:   []string{"go.opentelemetry.io/collector"},
		Source:  true,
		Rules:   "retry4xx keyinloop",
		Service: &Service{},
		Calls: Calls{
			helper + "New{Logs,Metrics,Trace,Traces,Profiles}{,Exporter}": push,

			errors + "{New,}Permanent": MarkError{},
			errors + "IsPermanent":     IsMarked{},

			// These wrap an error, and keep its mark.
			helper + "NewThrottleRetry " + errors + "New{Logs,Metrics,Traces}": Return{Arg(0)},
		},
	}
}

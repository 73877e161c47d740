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
			"workflow.Sleep":                       Sleep{},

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

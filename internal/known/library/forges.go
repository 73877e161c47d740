package library

// github has no retry of its own. Its errors for a rate limit are among those of which nothing is known.
func github() *Library {
	const response = "github.Response"
	// writes add something each time. What the other methods create has a name, which the server takes only once.
	const writes = "github.*Service.{Create*Comment,CreateCommentInReplyTo,CreateCommentBy*,CreateDiscussion*,CreateReview,Dispatch} " +
		"github.*Service.Create{CheckRun,Deployment,DeploymentStatus,WorkflowDispatchEvent*,InRepo,Attachment} " +
		"github.{Issues,IssueImport,Gists}Service.Create github.MigrationService.Start{,User}Migration"
	return &Library{
		Name:  "go-github",
		Paths: []string{"github.com/google/go-github"},
		Service: &Service{
			Wire: REST, Throttles: "403", Hangs: true, Reply: response + ".Response",
			Errors: []Error{{Type: "github.ErrorResponse", Response: "Response"}},
		},
		Calls: Calls{
			"github.NewClient":               Connect{}, // the adapter reads its arguments, which depend on the version
			"github.WithHTTPClient":          option(Knobs{Client: Arg(0)}),
			"github.With{Timeout,Transport}": option(Knobs{Bound: Arg(0)}),
			"github.With*":                   Option{},
			"github.Client.WithAuthToken":    Inert{},
			"github.AcceptedError":           NothingYet{},

			writes:                         Operate{Effect: Write, Takes: response},
			"github.*Service.{Get*,List*}": Operate{Effect: Read, Takes: response},
			"github.*Service.*":            Operate{Takes: response},
		},
	}
}

// gitlab sends any request again after a 429 or a 5xx, be it a read or a write. Its waits have jitter, and its attempts a cap.
func gitlab() *Library {
	const services = "*Service{,Interface}."
	// writes add something each time. What the other methods create has a name, which the server takes only once.
	const writes = "{Create*Note,Create*Discussion,Add*DiscussionNote,PostCommitComment,CreateIssue,CreateEpic,CreateSnippet," +
		"CreatePipeline,CreateMergeRequestPipeline,RunPipelineTrigger,CreateProjectDeployment,AddSpentTime,AddProjectHook,AddGroupHook}"
	operation := func(effect Effect) Operate {
		return Operate{Effect: effect, Takes: "RequestOptionFunc", Set: Knobs{Options: options}}
	}
	return &Library{
		Name:  "go-gitlab",
		Paths: []string{"gitlab.com/gitlab-org/api/client-go", "github.com/xanzy/go-gitlab"},
		Rules: "nokey",
		Service: &Service{
			Wire: REST, Hangs: true, Persists: true, Reply: "Response.Response",
			Errors: []Error{{On: "404", Is: "ErrNotFound"}, {Type: "ErrorResponse", Response: "Response"}},
		},
		Calls: Calls{
			"New*Client": Connect{
				Options: options, Repeat: OnFailure, Limit: Const(6), RetryOn: Text("429 " + serverErrors),
				Wait: 700 * millisecond, Jitter: Const(0.3),
			},
			"WithoutRetries":                     option(Knobs{Limit: Const(1)}),
			"WithCustomRetryMax":                 option(Knobs{Limit: Retries{Arg(0)}}),
			"WithCustomRetry WithRequestRetry":   option(Knobs{Limit: Const(1)}), // the user's own test is not followed
			"WithOnlyIdempotentRetries":          option(Knobs{RetryOn: Text("429")}),
			"WithHTTPClient":                     option(Knobs{Client: Arg(0)}),
			"WithContext":                        option(Knobs{Context: Arg(0)}),
			"WithRequestOptions WithInterceptor": option(Knobs{Bound: on}),
			"With*":                              Option{},
			"Ptr String Int Bool":                Pointer{},

			services + writes:         operation(Write),
			services + "{Get*,List*}": operation(Read),
			services + "*":            operation(Unsaid),
		},
	}
}

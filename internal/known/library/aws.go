package library

// awsWrites are the operations that send or add something each time. What the others create has a name or a token.
const awsWrites = "{SendMessage,SendMessageBatch,Publish,PublishBatch,PutRecord,PutRecords,PutRecordBatch,PutEvents,SendEmail,SendRawEmail,SendTemplatedEmail}"

const awsRetried = Text(network + " 429 " + serverErrors)

// awsCodes leaves out the 4xx, whose codes each service names for itself.
var awsCodes = map[int]string{429: "ThrottlingException", 500: "InternalFailure", 502: "BadGateway", 503: "ServiceUnavailable", 504: "GatewayTimeout"}

// aws2 leaves to its adapter the settings that functions make, and the tokens that the SDK fills in.
func aws2() *Library {
	return &Library{
		Name:  "AWS SDK v2",
		Paths: []string{"github.com/aws/aws-sdk-go-v2", "github.com/aws/smithy-go"},
		Service: &Service{
			Wire: REST, Throttles: "400", Hangs: true, Key: "ClientToken",
			Set: Knobs{
				Options: options, RetryOn: awsRetried, Wait: second, Factor: Const(2), Ceiling: 20 * second, Shortens: Always,
			},
			Errors: []Error{
				{On: anyFailure, Type: "github.com/aws/smithy-go.OperationError", Methods: "Service Operation"},
				{Type: "aws/transport/http.ResponseError", Methods: "HTTPStatusCode HTTPResponse ServiceRequestID"},
				{Type: "github.com/aws/smithy-go/transport/http.ResponseError", Methods: "HTTPStatusCode HTTPResponse"},
				{
					Type: "github.com/aws/smithy-go.GenericAPIError", Methods: "ErrorCode ErrorMessage ErrorFault",
					Names: map[string]map[int]string{"Code": awsCodes},
				},
			},
		},
		Signs: map[string]string{"service/*Input": "service/any.Client"},
		Calls: Calls{
			"service/*.New{,FromConfig}":                     Connect{Builtin: Const(3)},
			"service/dynamodb.New{,FromConfig}":              Connect{Builtin: Const(4)},
			"config.LoadDefaultConfig":                       Connect{Options: options},
			"config.WithRetryMaxAttempts config.WithRetryer": option(Knobs{Limit: Arg(0)}),
			"config.WithHTTPClient":                          option(Knobs{Bound: Arg(0)}),
			"config.With*":                                   Option{},
			"aws/retry.NewStandard":                          Connect{},
			"aws/retry.AddWithMaxAttempts":                   Connect{Limit: Or{Arg(1), Unknown{}}}, // 0 leaves only a quota of retries

			"service/*.Client." + awsWrites:                            Operate{Effect: Write, Takes: "service/*Input"},
			"service/*.Client.{Get*,List*,Describe*,Head*,Query,Scan}": Operate{Effect: Read, Takes: "service/*Input"},
			"service/*.Client.*":                                       Operate{Takes: "service/*Input"},

			"aws.{String,Int,Int32,Int64,Bool} ptr.String": Pointer{},
			"*ResponseError.HTTPStatusCode":                Status{},
		},
	}
}

// aws1 leaves to its adapter the settings in an aws.Config, and the tokens that the SDK fills in.
func aws1() *Library {
	return &Library{
		Name:  "AWS SDK v1",
		Paths: []string{"github.com/aws/aws-sdk-go"},
		Service: &Service{
			Wire: REST, Throttles: "400", Hangs: true, Key: "ClientToken",
			Set: Knobs{RetryOn: awsRetried, Wait: 30 * millisecond, Factor: Const(2), Ceiling: 300 * second, Jitter: on},
			Errors: []Error{
				{Type: "aws/awserr.requestError", Methods: "Code Message OrigErr StatusCode RequestID", Names: map[string]map[int]string{"Code": awsCodes}},
				{On: network, Type: "aws/awserr.baseError", Methods: "Code Message OrigErr", Names: map[string]map[int]string{"Code": {0: "RequestError"}}},
			},
		},
		Signs: map[string]string{"service/*Input": "service/any.Client"},
		Calls: Calls{
			"aws/session.{New,NewSession,NewSessionWithOptions}": Connect{},
			"aws/session.Must":     Return{Arg(0)},
			"service/*.New":        Connect{Builtin: Const(4)},
			"service/dynamodb.New": Connect{Builtin: Const(11)},

			"service/*.*." + awsWrites + "{,WithContext}":                              Operate{Effect: Write, Takes: "service/*Input"},
			"service/*.*.{WaitUntil*,*Request,*Pages,*PagesWithContext,Validate,Set*}": Undescribed{},
			"service/*.*.*": Operate{Takes: "service/*Input"},

			"aws.{String,Int,Int64,Bool}": Pointer{},
			"aws/awserr.*.StatusCode":     Status{},
			"aws/request.IsErrorThrottle": Is("429 502 503 504"),
		},
	}
}

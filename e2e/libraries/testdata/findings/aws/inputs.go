package aws

import (
	"bytes"
	"context"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	aws1 "github.com/aws/aws-sdk-go/aws"
	"github.com/aws/aws-sdk-go/aws/session"
	sqs1 "github.com/aws/aws-sdk-go/service/sqs"

	"example.com/libraries/api"
)

func FIFO(ctx context.Context, client *sqs.Client, queues, body string) error {
	input := &sqs.SendMessageInput{QueueUrl: aws.String(queues + "/orders.fifo"), MessageBody: &body}
	return api.Thrice(ctx, func() error {
		_, err := client.SendMessage(ctx, input) // want retry4xx
		return err
	})
}

func SpentReader(ctx context.Context, client *s3.Client, body io.Reader) error {
	return api.Thrice(ctx, func() error {
		_, err := client.PutObject(ctx, &s3.PutObjectInput{Body: body}) // want bodyreuse retry4xx
		return err
	})
}

func Rewound(ctx context.Context, client *s3.Client, data []byte) error {
	body := bytes.NewReader(data)
	return api.Thrice(ctx, func() error {
		_, _ = body.Seek(0, io.SeekStart)
		_, err := client.PutObject(ctx, &s3.PutObjectInput{Body: body}) // want retry4xx
		return err
	})
}

func SessionWithOptions() {
	shared := session.Must(session.NewSessionWithOptions(session.Options{SharedConfigState: session.SharedConfigEnable}))
	_, _ = sqs1.New(shared).ListQueues(&sqs1.ListQueuesInput{}) // want notimeout
	bounded := session.Must(session.NewSessionWithOptions(session.Options{Config: aws1.Config{HTTPClient: api.Client}}))
	_, _ = sqs1.New(bounded).ListQueues(&sqs1.ListQueuesInput{})
}

func EitherSession(region string) {
	s := session.Must(session.NewSession())
	if region != "" {
		s = session.Must(session.NewSession(&aws1.Config{Region: &region}))
	}
	_, _ = sqs1.New(s).ListQueues(&sqs1.ListQueuesInput{}) // want notimeout
}

func DefaultRetries(ctx context.Context) error {
	client := sqs1.New(session.Must(session.NewSession(&aws1.Config{MaxRetries: aws1.Int(aws1.UseServiceDefaultRetries)})))
	return api.Thrice(ctx, func() error {
		_, err := client.ListQueuesWithContext(ctx, &sqs1.ListQueuesInput{}) // want nestedretry retry4xx
		return err
	})
}

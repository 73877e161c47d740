package aws

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go"

	"example.com/libraries/api"
)

func Defaults(ctx context.Context) (err error) {
	cfg, _ := config.LoadDefaultConfig(ctx, config.WithRegion("eu-west-1"))
	c := sqs.NewFromConfig(cfg)
	for range 3 {
		if _, err = c.SendMessage(ctx, &sqs.SendMessageInput{MessageBody: aws.String("a")}); err == nil { // want nestedretry nokey retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func OneAttempt(ctx context.Context) (err error) {
	cfg, _ := config.LoadDefaultConfig(ctx, config.WithRetryMaxAttempts(1))
	c := sqs.NewFromConfig(cfg)
	for range 3 {
		if _, err = c.ListQueues(ctx, nil); err == nil { // want retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func OneByRetryer(ctx context.Context) (err error) {
	c := sqs.New(sqs.Options{}, func(o *sqs.Options) {
		o.Retryer = retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts = 1 })
	})
	for range 3 {
		if _, err = c.ListQueues(ctx, nil); err == nil { // want retry4xx
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func Hangs() {
	_, _ = sqs.New(sqs.Options{}).ListQueues(context.TODO(), nil) // want notimeout
	_, _ = sqs.New(sqs.Options{HTTPClient: api.Client}).ListQueues(context.TODO(), nil)
}

func final(err error) bool {
	var reply *awshttp.ResponseError
	return err == nil || errors.As(err, &reply) && reply.HTTPStatusCode() < 500
}

type secrets interface {
	PutSecretValue(context.Context, *secretsmanager.PutSecretValueInput, ...func(*secretsmanager.Options)) (*secretsmanager.PutSecretValueOutput, error)
}

func InputPerAttempt(ctx context.Context, c secrets) (err error) {
	for range 3 {
		if _, err = c.PutSecretValue(ctx, &secretsmanager.PutSecretValueInput{SecretId: aws.String("a")}); final(err) { // want keyinloop
			break
		}
		api.Pause(ctx)
	}
	return err
}

func InputOnce(ctx context.Context, c *secretsmanager.Client) (err error) {
	in := &secretsmanager.PutSecretValueInput{SecretId: aws.String("a")}
	for range 3 {
		if _, err = c.PutSecretValue(ctx, in); final(err) {
			break
		}
		api.Pause(ctx)
	}
	return err
}

func ThrottledAlone(ctx context.Context, c *sqs.Client) (err error) {
	for range 3 {
		_, err = c.SendMessage(ctx, &sqs.SendMessageInput{})
		var refusal smithy.APIError
		if !errors.As(err, &refusal) || refusal.ErrorCode() != "ThrottlingException" {
			break
		}
		time.Sleep(time.Millisecond) // want fixeddelay
	}
	return err
}

func ConstantID(ctx context.Context, c *sqs.Client, orders []string) {
	for _, order := range orders {
		_, _ = c.SendMessage(ctx, &sqs.SendMessageInput{MessageBody: &order, MessageDeduplicationId: aws.String("a")}) // want keyreuse
	}
}

func RetryerOnTheConfigAndTheClientsFault(ctx context.Context) (err error) {
	cfg, _ := config.LoadDefaultConfig(ctx)
	cfg.Retryer = func() aws.Retryer { return aws.NopRetryer{} }
	c := sqs.NewFromConfig(cfg)
	for range 3 {
		_, err = c.ListQueues(ctx, nil)
		var refusal smithy.APIError
		if err == nil || errors.As(err, &refusal) && refusal.ErrorFault() == smithy.FaultClient {
			break
		}
		api.Pause(ctx)
	}
	return err
}

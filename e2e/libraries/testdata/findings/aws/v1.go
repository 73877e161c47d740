package aws

import (
	"context"

	"github.com/aws/aws-sdk-go/aws"
	"github.com/aws/aws-sdk-go/aws/awserr"
	"github.com/aws/aws-sdk-go/aws/session"
	"github.com/aws/aws-sdk-go/service/secretsmanager"

	"example.com/libraries/api"
)

func DefaultsV1(ctx context.Context) (err error) {
	c := secretsmanager.New(session.Must(session.NewSession()))
	for range 3 {
		if _, err = c.GetSecretValue(&secretsmanager.GetSecretValueInput{}); err == nil { // want nestedretry retry4xx notimeout
			return nil
		}
		api.Pause(ctx)
	}
	return err
}

func SameInputV1(ctx context.Context) (err error) {
	c := secretsmanager.New(session.Must(session.NewSession(&aws.Config{MaxRetries: aws.Int(0)})))
	in := &secretsmanager.PutSecretValueInput{SecretId: aws.String("a")}
	for range 3 {
		_, err = c.PutSecretValueWithContext(ctx, in) // want keyinloop
		if refusal, ok := err.(awserr.RequestFailure); !ok || refusal.StatusCode() < 500 {
			break
		}
		api.Pause(ctx)
	}
	return err
}

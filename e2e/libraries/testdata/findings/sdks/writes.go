package sdks

import (
	"context"
	"io"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azqueue"
	"github.com/anthropics/anthropic-sdk-go"
	"github.com/openai/openai-go/v3"
	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	core "k8s.io/client-go/kubernetes/typed/core/v1"

	"example.com/libraries/api"
)

func GeneratedName(ctx context.Context, pods core.PodInterface) error {
	return api.Thrice(ctx, func() error {
		_, err := pods.Create(ctx, &v1.Pod{ObjectMeta: metav1.ObjectMeta{GenerateName: "job-"}}, metav1.CreateOptions{}) // want nokey retry4xx
		return err
	})
}

func GivenName(ctx context.Context, pods core.PodInterface, pod *v1.Pod) error {
	return api.Thrice(ctx, func() error {
		_, err := pods.Create(ctx, pod, metav1.CreateOptions{}) // want retry4xx
		return err
	})
}

func Upload(ctx context.Context, client *anthropic.Client, open func() io.Reader) error {
	return api.Thrice(ctx, func() error {
		_, err := client.Beta.Files.Upload(ctx, anthropic.BetaFileUploadParams{File: open()}) // want nokey retry4xx
		return err
	})
}

func ThreadMessage(ctx context.Context, client *openai.Client, thread string) error {
	return api.Thrice(ctx, func() error {
		_, err := client.Beta.Threads.Messages.New(ctx, thread, openai.BetaThreadMessageNewParams{}) // want nokey retry4xx
		return err
	})
}

func OwnRetryOff(ctx context.Context, url string) error {
	client, _ := azqueue.NewQueueClientWithNoCredential(url, nil)
	ctx = policy.WithRetryOptions(ctx, policy.RetryOptions{MaxRetries: -1})
	return api.Thrice(ctx, func() error {
		_, err := client.GetProperties(ctx, nil) // want retry4xx
		return err
	})
}

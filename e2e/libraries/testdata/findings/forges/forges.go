package forges

import (
	"context"
	"net/http"
	"time"

	"github.com/google/go-github/v90/github"
	gitlab "gitlab.com/gitlab-org/api/client-go"

	"example.com/libraries/api"
)

func GitHubOptions() {
	bare, _ := github.NewClient(github.WithAuthToken("token"))
	_, _, _ = bare.Users.Get(context.Background(), "someone") // want notimeout
	limited, _ := github.NewClient(github.WithTimeout(time.Second))
	_, _, _ = limited.Users.Get(context.Background(), "someone")
	through, _ := github.NewClient(github.WithHTTPClient(&http.Client{Timeout: time.Second}))
	_, _, _ = through.Users.Get(context.Background(), "someone")
}

func NamedCreate(ctx context.Context, client *github.Client) error {
	return api.Thrice(ctx, func() error {
		_, _, err := client.Repositories.CreateUpdateEnvironment(ctx, "us", "shop", "production", nil) // want retry4xx
		return err
	})
}

func Note(ctx context.Context, token, text string) {
	note := &gitlab.CreateMergeRequestNoteOptions{Body: &text}
	client, _ := gitlab.NewClient(token, gitlab.WithBaseURL("https://git.example"))
	_, _, _ = client.Notes.CreateMergeRequestNote(1, 2, note, gitlab.WithContext(ctx)) // want nokey
	_, _, _ = client.Notes.ListMergeRequestNotes(1, 2, nil)                            // want notimeout
	_, _, _ = client.Labels.CreateLabel(1, nil, gitlab.WithContext(ctx))

	once, _ := gitlab.NewClient(token, gitlab.WithoutRetries(), gitlab.WithHTTPClient(api.Client))
	_, _, _ = once.Notes.CreateMergeRequestNote(1, 2, note)
}

type Forge struct{ client *gitlab.Client }

func NewForge(token, base string) (*Forge, error) {
	var options []gitlab.ClientOptionFunc
	if base != "" {
		options = append(options, gitlab.WithBaseURL(base))
	}
	client, err := gitlab.NewClient(token, append(options, gitlab.WithHTTPClient(api.Client))...)
	if err != nil {
		return nil, err
	}
	return &Forge{client}, nil
}

func (f *Forge) Report(project int, title string) error {
	_, _, err := f.client.Issues.CreateIssue(project, &gitlab.CreateIssueOptions{Title: &title}) // want nokey
	return err
}

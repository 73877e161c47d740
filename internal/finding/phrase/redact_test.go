package phrase_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retrylint/retrylint/internal/finding/phrase"
)

func TestRedactHidesTokensAndKeepsNames(t *testing.T) {
	for _, token := range []string{
		"aB3dE5fG7hI9jK1lM3nO5pQ7", "bot123456:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw", "bot123456789:ABC-DEF1234ghIkl-zyx57W2v1u123ew11",
		"9f86d081884c7d659a2feaa0c55ad015", "3f2504e0-4f89-11d3-9a0c-0305e82c3301", "XXXXXXXXXXXXXXXXXXXXXXXX", "qWkZpLmNbVcXsDfGhJtYrE",
	} {
		assert.Equal(t, "POST /hooks/*/send", phrase.Redact("POST /hooks/"+token+"/send"), token)
	}
	for _, name := range []string{
		"payment_intents", "batchUpdateOAuth2Clients", "2010-04-01", "add-to-my-to-do-list", "b2_get_upload_part_url",
		"google.pubsub.v1.Publisher", "gemini-1.5-flash:generateContent", "chat.postMessage", "registerDomainWithPrivacy",
	} {
		assert.Equal(t, "/v1/"+name, phrase.Redact("/v1/"+name))
	}
}

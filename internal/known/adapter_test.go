package known

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	lib "github.com/retrylint/retrylint/internal/known/library"
)

func TestEachAdapterHasARow(t *testing.T) {
	for name := range adapters() {
		assert.True(t, slices.ContainsFunc(lib.All(), func(row *lib.Library) bool { return row.Name == name }), "no row is called %q", name)
	}
}

func TestTheClosestMethodConfigApplies(t *testing.T) {
	const config = `{"methodConfig": [
		{"name": [{}], "timeout": "1s"},
		{"name": [{"service": "shop.Orders", "method": "Place"}], "timeout": "3s"},
		{"name": [{"service": "shop.Orders"}], "timeout": "2s"}]}`
	for method, want := range map[string]string{"/shop.Stock/Count": "1s", "/shop.Orders/Cancel": "2s", "/shop.Orders/Place": "3s", "Place": "3s"} {
		chosen, ok := configFor(config, method)
		assert.True(t, ok)
		assert.Equal(t, want, chosen.Timeout, method)
	}
	_, ok := configFor("{", "Place")
	assert.False(t, ok)
}

func TestShortName(t *testing.T) {
	for name, want := range map[string]string{
		"net.Dial":                              "net.Dial",
		"database/sql.DB.Ping":                  "DB.Ping",
		"github.com/rabbitmq/amqp091-go.Dial":   "amqp091.Dial",
		"github.com/nats-io/nats%2ego.Connect":  "nats.Connect",
		"github.com/redis/go-redis/v9.ParseURL": "redis.ParseURL",
		"example.com/jobs.Atomic$1":             "the function literal in jobs.Atomic",
		"example.com/jobs.Queue.Run$2$1":        "the function literal in Queue.Run",
	} {
		assert.Equal(t, want, ShortName(name))
	}
}

//go:build linux

package integration

import (
	"context"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retrylint/retrylint/idempotency"
	"github.com/retrylint/retrylint/idempotency/integration/internal/servers"
	"github.com/retrylint/retrylint/idempotency/redisstore"
)

func TestRedisThatForgetsIsChosenByName(t *testing.T) {
	refused := func(t *testing.T, client redis.Scripter, advice string) {
		_, err := idempotency.New(idempotency.Config{Service: "shop", Store: redisstore.New(client)})
		assert.ErrorContains(t, err, advice)
		assert.ErrorContains(t, err, "redisstore.NewVolatile")
		assert.NoError(t, deliver(t, newGuard(t, idempotency.Config{Store: redisstore.NewVolatile(client)}), "k", new(atomic.Int32)))
	}
	for advice, flags := range map[string][]string{
		"set appendonly yes":              {"--appendonly", "no"},
		"set appendfsync always":          {"--appendfsync", "everysec"},
		"set maxmemory-policy noeviction": {"--maxmemory", "100mb", "--maxmemory-policy", "volatile-lru"},
		"the command INFO":                {"--user", "default", "on", "nopass", "~*", "+@all", "-info"},
	} {
		t.Run(advice, func(t *testing.T) {
			_, client := servers.Redis(t, flags...)
			refused(t, client, advice)
		})
	}
	t.Run("a Ring", func(t *testing.T) {
		server, _ := servers.Redis(t)
		ring := redis.NewRing(&redis.RingOptions{Addrs: map[string]string{"a": server.Addr}})
		defer func() { _ = ring.Close() }()
		refused(t, ring, "use a Client or a ClusterClient")
	})
	t.Run("one that changes later", func(t *testing.T) {
		_, client := servers.Redis(t)
		guard, runs := newGuard(t, idempotency.Config{Store: redisstore.New(client)}), new(atomic.Int32)
		require.NoError(t, deliver(t, guard, "before", runs))
		require.NoError(t, client.ConfigSet(t.Context(), "appendonly", "no").Err())
		require.NoError(t, deliver(t, guard, "before", runs))
		assert.ErrorContains(t, deliver(t, guard, "after", runs), "set appendonly yes")
		assert.EqualValues(t, 1, runs.Load())
	})
}

// A cluster runs a script only if all its keys are in one slot.
func TestRedisCluster(t *testing.T) {
	_, bus, err := net.SplitHostPort(servers.FreeAddr(t))
	require.NoError(t, err)
	server, node := servers.Redis(t, "--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-announce-ip", "127.0.0.1")
	require.NoError(t, node.ClusterAddSlotsRange(t.Context(), 0, 16383).Err())
	require.Eventually(t, func() bool { return node.Set(t.Context(), "up", "", 0).Err() == nil }, time.Minute, 50*time.Millisecond)
	client := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{server.Addr}})
	defer func() { _ = client.Close() }()
	store := redisstore.New(client)
	newGuard(t, idempotency.Config{Store: store})
	conform(t, store, remoteConformance)
}

func TestSilentRedisIsGivenFiveSecondsWhateverTheClientsOptions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := redis.NewClient(&redis.Options{PoolSize: 10, Dialer: func(context.Context, string, string) (net.Conn, error) {
			conn, _ := net.Pipe()
			return conn, nil
		}})
		guard := newGuard(t, idempotency.Config{Store: redisstore.New(client)})
		var calls sync.WaitGroup
		for key := range 30 {
			time.Sleep(100 * time.Millisecond)
			calls.Go(func() {
				began := time.Now()
				assert.ErrorIs(t, deliver(t, guard, fmt.Sprint(key), new(atomic.Int32)), idempotency.ErrUnavailable)
				assert.LessOrEqual(t, time.Since(began), 5*time.Second)
			})
		}
		calls.Wait()
		require.NoError(t, client.Close())
		time.Sleep(time.Hour) // for the calls that were left behind
	})
}

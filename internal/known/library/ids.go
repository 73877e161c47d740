package library

// ids holds the generators of UUIDs, ULIDs, xids, KSUIDs and Nano IDs. What they
// derive from a name, as NewSHA1 and NewV5 do, is the same each time and is left out.
func ids() *Library {
	return &Library{
		Name: "id generators",
		Paths: []string{
			"github.com/google/uuid", "github.com/gofrs/uuid", "github.com/satori/go.uuid", "github.com/pborman/uuid",
			"github.com/hashicorp/go-uuid", "k8s.io/apimachinery/pkg/util/uuid", "github.com/lithammer/shortuuid",
			"github.com/oklog/ulid", "github.com/rs/xid", "github.com/segmentio/ksuid", "github.com/matoous/go-nanoid",
		},
		Calls: Calls{
			"New NewString NewUUID NewRandom NewRandomFromReader NewV1 NewV4 NewV6 NewV7 GenerateUUID " +
				"Make MustNew MustNewDefault NewWithTime NewRandomWithTime Generate MustGenerate": Random{},
		},
	}
}

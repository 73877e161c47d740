package library

// ids holds the generators of UUIDs, ULIDs, xids and KSUIDs. What they
// derive from a name, as NewSHA1 and NewV5 do, is the same each time and is left out.
func ids() *Library {
	return &Library{
		Name: "id generators",
		Paths: []string{
			"github.com/google/uuid", "github.com/gofrs/uuid", "github.com/satori/go.uuid", "github.com/pborman/uuid",
			"github.com/hashicorp/go-uuid", "k8s.io/apimachinery/pkg/util/uuid", "github.com/lithammer/shortuuid",
			"github.com/oklog/ulid", "github.com/rs/xid", "github.com/segmentio/ksuid", "uuid",
		},
		Calls: Calls{
			"New NewString NewUUID NewRandom NewRandomFromReader NewV{1,4,6,7} NewV{1,6,7}AtTime GenerateUUID " +
				"Make MustNew MustNewDefault NewWithTime NewRandomWithTime Generate MustGenerate NewWith{Alphabet,Encoder} " +
				"{Gen,Generator}.NewV{1,4,6,7}{,AtTime}": Random{},
		},
	}
}

// randomText holds the generators whose names mean something else in those packages.
func randomText() *Library {
	return &Library{
		Name:  "random text",
		Paths: []string{"github.com/matoous/go-nanoid", "github.com/nats-io/nuid", "k8s.io/apimachinery/pkg/util/rand"},
		Calls: Calls{
			"New Must Generate MustGenerate Nanoid ID MustID Next NUID.Next String Int Intn IntnRange Int63nRange": Random{},
		},
	}
}

package cluster

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/fxamacker/cbor/v2"
	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/visit"
)

// maxItems bounds each list in a message. A page has at most 100,000 links.
const maxItems = 1 << 20

var errMalformed = errors.New("the message is malformed")

// codec turns tasks, claims, parts and visits into CBOR and back. It carries
// every exported field, so a new field in package visit needs no code here.
type codec struct {
	encoder cbor.EncMode
	decoder cbor.DecMode
}

func newCodec() codec {
	// Only invalid options fail.
	encoder, _ := cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode()
	decoder, _ := cbor.DecOptions{
		MaxArrayElements: maxItems, MaxMapPairs: maxItems,
		UTF8: cbor.UTF8DecodeInvalid, // a header may hold any bytes
	}.DecMode()
	return codec{encoder, decoder}
}

func (c codec) encode(message any) []byte {
	data, err := c.encoder.Marshal(message)
	if err != nil {
		panic(err) // a field of a type that CBOR cannot hold, which the tests would find
	}
	return data
}

func (c codec) decode(data []byte, message any) error {
	if err := c.decoder.Unmarshal(data, message); err != nil {
		return fmt.Errorf("%w: %w", errMalformed, err)
	}
	return nil
}

// schemaHash changes with any field of a task or a visit. A worker whose hash
// differs is refused, because CBOR would drop the fields that it does not know.
func schemaHash() uint64 {
	hash := xxh3.New()
	describeType(hash, reflect.TypeFor[queuedTask](), map[reflect.Type]bool{})
	describeType(hash, reflect.TypeFor[visit.Visit](), map[reflect.Type]bool{})
	return hash.Sum64()
}

// describeType writes the names and kinds of a type's exported fields, at any depth.
func describeType(w io.Writer, t reflect.Type, seen map[reflect.Type]bool) {
	fmt.Fprint(w, t.Kind(), " ")
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		describeType(w, t.Elem(), seen)
	case reflect.Struct:
		if seen[t] {
			return
		}
		seen[t] = true
		for field := range t.Fields() {
			if field.IsExported() {
				fmt.Fprint(w, field.Name, " ")
				describeType(w, field.Type, seen)
			}
		}
	default:
	}
}

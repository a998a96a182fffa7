package cluster

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/zeebo/xxh3"

	"github.com/tiercel-crawler/tiercel/internal/visit"
	"github.com/tiercel-crawler/tiercel/internal/weburl"
)

// filler gives every field a value of its own, so it also finds those added later.
type filler struct {
	tb    testing.TB
	count int
}

func filled[T any](tb testing.TB) (value T) {
	tb.Helper()
	(&filler{tb: tb}).fill(reflect.ValueOf(&value).Elem())
	return value
}

func (f *filler) fill(v reflect.Value) {
	f.count++
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.UnixMilli(int64(f.count) << 33)))
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.String:
		v.SetString(fmt.Sprint("é\x00\xff", f.count))
	case v.CanInt():
		v.SetInt(-1<<(v.Type().Bits()-1) + int64(f.count))
	case v.CanUint():
		v.SetUint(1<<(v.Type().Bits()-1) | uint64(f.count))
	case v.CanFloat():
		v.SetFloat(float64(f.count) / 3)
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			f.fill(field)
		}
	case kind == reflect.Slice, kind == reflect.Array:
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		}
		for i := range v.Len() {
			f.fill(v.Index(i))
		}
	case kind == reflect.Map: // of one entry, so that the encoding is always the same
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		f.fill(key)
		f.fill(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	default:
		f.tb.Fatalf("the filler has no value for a %s", v.Type())
	}
}

// switches returns the bools in a value.
func switches(v reflect.Value) (found []reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		if v.CanSet() {
			found = append(found, v)
		}
	case reflect.Pointer:
		return switches(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			found = append(found, switches(field)...)
		}
	case reflect.Slice:
		for i := range v.Len() {
			found = append(found, switches(v.Index(i))...)
		}
	default:
	}
	return found
}

func fullVisit(tb testing.TB) *visit.Visit {
	tb.Helper()
	v := filled[visit.Visit](tb)
	v.URL, v.Started, v.SentCookie = "", time.Time{}, false // the coordinator sets these
	return &v
}

func survives[T any](t *testing.T, sent *T, fields func(*wire, *T)) {
	t.Helper()
	got, err := decode(encode(sent, fields, 0), fields)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(sent, got, cmp.AllowUnexported(order{}, claim{}, part{}, ticket{})); diff != "" {
		t.Fatalf("fields.go loses a field of %T (-sent +got):\n%s", sent, diff)
	}
}

func TestEveryFieldSurvivesTheWire(t *testing.T) {
	o, v := &order{1 << 63, true, filled[visit.Task](t)}, fullVisit(t)
	survives(t, o, orderFields)
	survives(t, v, visitFields)
	// One at a time, in case two of them were mixed up.
	for _, b := range append(switches(reflect.ValueOf(&o.task)), switches(reflect.ValueOf(v))...) {
		b.SetBool(false)
		survives(t, o, orderFields)
		survives(t, v, visitFields)
	}
	survives(t, &order{}, orderFields)
	survives(t, &visit.Visit{}, visitFields)
	survives(t, &visit.Visit{Listing: &visit.Listing{Entries: []visit.Entry{{URL: "undated"}}}}, visitFields)
	survives(t, &claim{ticket{1, 2}, "w"}, claimFields)
	survives(t, &part{ticket{1, 2}, 3, 4, []byte("5")}, partFields)
}

func TestProtocolChangesWithTheWire(t *testing.T) {
	sum := xxh3.New()
	for _, message := range [][]byte{
		encode(&order{1, true, filled[visit.Task](t)}, orderFields, 0),
		encode(&claim{ticket{1, 2}, "w"}, claimFields, 0),
		encode(&part{ticket{1, 2}, 3, 4, []byte("5")}, partFields, 0),
		encode(fullVisit(t), visitFields, 0),
	} {
		_, _ = sum.Write(message)
	}
	sums := map[int]uint64{1: 0xb97b3c574dd992c4}
	if sum.Sum64() != sums[protocol] {
		t.Errorf("the messages are not those of protocol %d; raise it, and list the sum %#x", protocol, sum.Sum64())
	}
}

func TestDamagedMessagesAreRefused(t *testing.T) {
	whole := encode(fullVisit(t), visitFields, 0)
	for size := range whole {
		if _, err := decode(whole[:size], visitFields); err == nil {
			t.Fatalf("took the first %d of %d bytes for a visit", size, len(whole))
		}
	}
	if _, err := decode(append(whole, 0), visitFields); err == nil {
		t.Error("took a visit with a byte to spare")
	}
	if _, err := decode(binary.AppendUvarint(nil, 1<<40), listingFields); err == nil {
		t.Error("took a list that is longer than its message")
	}
}

func TestVisitsOfTheWrongShapeAreRefused(t *testing.T) {
	const good, bad = "http://a.test/", "HTTP://a.test/../"
	document := func(d visit.Document) visit.Visit { return visit.Visit{Body: &visit.Body{}, Document: &d} }
	for name, c := range map[string]struct {
		visit visit.Visit
		ok    bool
	}{
		"document":          {document(visit.Document{Links: []visit.Link{{URL: good}}, Canonical: "as written"}), true},
		"listing":           {visit.Visit{Listing: &visit.Listing{Entries: []visit.Entry{{URL: good}}}}, true},
		"redirect":          {visit.Visit{Outcome: visit.Redirected, Location: good}, true},
		"fetched, but what": {visit.Visit{}, false},
		"no body":           {visit.Visit{Document: &visit.Document{}}, false},
		"gone listing":      {visit.Visit{Outcome: visit.Gone, Listing: &visit.Listing{}}, false},
		"unknown outcome":   {visit.Visit{Outcome: 200}, false},
		"no location":       {visit.Visit{Outcome: visit.Redirected}, false},
		"bad link":          {document(visit.Document{Links: []visit.Link{{URL: bad}}}), false},
		"bad feed":          {document(visit.Document{Feeds: []string{bad}}), false},
		"bad canonical":     {document(visit.Document{Canonical: bad, CanonicalValid: true}), false},
		"bad entry":         {visit.Visit{Listing: &visit.Listing{Entries: []visit.Entry{{URL: bad}}}}, false},
	} {
		_, err := vetter{weburl.NewNormalizer(nil)}.read(encode(&c.visit, visitFields, 0), visit.Task{URL: good})
		if (err == nil) != c.ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(encode(fullVisit(f), visitFields, 0))
	f.Add(encode(&visit.Visit{Outcome: visit.Unchanged}, visitFields, 0))
	vetter := vetter{weburl.NewNormalizer(nil)}
	f.Fuzz(func(t *testing.T, data []byte) {
		if v, err := vetter.read(data, visit.Task{}); err == nil {
			survives(t, v, visitFields)
		}
	})
}

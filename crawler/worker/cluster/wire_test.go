package cluster

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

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
	case kind == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		f.fill(key)
		f.fill(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	default:
		f.tb.Fatalf("the filler has no value for a %s", v.Type())
	}
}

func survives[T any](t *testing.T, sent T) {
	t.Helper()
	var got T
	c := newCodec()
	if err := c.decode(c.encode(sent), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(sent, got, cmp.AllowUnexported(claim{}, part{})); diff != "" {
		t.Fatalf("a field of %T is lost (-sent +got):\n%s", sent, diff)
	}
}

func TestEveryFieldSurvivesTheWire(t *testing.T) {
	survives(t, filled[queuedTask](t))
	survives(t, filled[visit.Visit](t))
	survives(t, queuedTask{})
	survives(t, visit.Visit{})
	survives(t, visit.Visit{Listing: &visit.Listing{Entries: []visit.Entry{{URL: "undated"}}}})
	survives(t, claim{delivery{1, 2}, "w"})
	survives(t, part{delivery{1, 2}, 3, 4, []byte("5")})
}

func TestPartOverheadCoversTheFieldsBesideTheData(t *testing.T) {
	p := part{delivery{math.MaxUint64, math.MaxUint64}, math.MaxInt64, math.MaxInt64, make([]byte, maxPartBytes)}
	if overhead := len(newCodec().encode(p)) - maxPartBytes; overhead > partOverhead {
		t.Errorf("the overhead is %d bytes", overhead)
	}
}

func TestANestedFieldChangesTheSchema(t *testing.T) {
	describe := func(value any) string {
		var description strings.Builder
		describeType(&description, reflect.TypeOf(value), map[reflect.Type]bool{})
		return description.String()
	}
	before, after := describe(struct{ A []*struct{ B int } }{}), describe(struct{ A []*struct{ B, C int } }{})
	if before == after {
		t.Errorf("both are described as %q", before)
	}
}

func TestDamagedMessagesAreRefused(t *testing.T) {
	c := newCodec()
	whole := c.encode(filled[visit.Visit](t))
	for _, damaged := range [][]byte{nil, whole[:len(whole)-1], append(whole, 0)} {
		if err := c.decode(damaged, new(visit.Visit)); !errors.Is(err, errMalformed) {
			t.Errorf("%d of %d bytes: got %v", len(damaged), len(whole), err)
		}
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
		err := validator{weburl.NewNormalizer(nil)}.check(&c.visit, visit.WantPage)
		if (err == nil) != c.ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzDecodeAndCheck(f *testing.F) {
	c, vd := newCodec(), validator{weburl.NewNormalizer(nil)}
	f.Add(c.encode(filled[visit.Visit](f)))
	f.Add(c.encode(visit.Visit{Outcome: visit.Unchanged}))
	f.Fuzz(func(t *testing.T, data []byte) {
		var v visit.Visit
		if c.decode(data, &v) == nil && vd.check(&v, visit.WantPage) == nil {
			survives(t, v)
		}
	})
}

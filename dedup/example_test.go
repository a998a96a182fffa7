package dedup_test

import (
	"fmt"

	"github.com/tiercel-crawler/tiercel/dedup"
)

func ExampleFingerprintOf() {
	a := dedup.FingerprintOf("Caffè in der Straße")
	b := dedup.FingerprintOf("CAFFE\u0300 in der\n\tSTRASSE")
	fmt.Println(a, a == b)
	// Output: 024b2a630876180b true
}

func ExampleSimilarity() {
	const story = `The kestrel hunts by hovering, head into the wind, some ten
		metres above open ground. It holds its eyes quite still while its wings
		and tail absorb each gust, and it drops in stages when a vole moves.`
	sketch := func(headline, body string) dedup.Sketch {
		return dedup.NewSketch(dedup.Content{Headline: []byte(headline), Body: []byte(body)})
	}
	original := sketch("The kestrel", story)
	copied := sketch("The kestrel", story+" Reprinted with permission.")
	fmt.Printf("%.1f\n", dedup.Similarity(original, copied))
	// Output: 0.9
}

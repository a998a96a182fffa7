package pagerank_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tiercel-crawler/tiercel/pagerank"
)

func Example() {
	const home, news, about = 0, 1, 2
	graph := pagerank.NewGraph(3)
	graph.AddLinks(home, []int32{news, about})
	graph.AddLinks(news, []int32{home})
	graph.AddLinks(about, []int32{home})

	ranks, err := graph.Rank(context.Background(), 0.85, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", ranks)
	// Output: [1.46 0.77 0.77]
}

package export

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/tiercel-crawler/tiercel/internal/testkit/expect"
	"github.com/tiercel-crawler/tiercel/internal/testkit/testweb"
)

func TestGraphMLHasEveryPageAndLink(t *testing.T) {
	f := newFixture(t)
	home := testweb.Article("home", "/a?x=1&y=2", "/missing")
	home.Title, home.After = "Q&amp;A &lt;b&gt; \uffff", `<a href="/missing">again</a> <a rel="nofollow" href="http://other.test/">out</a>`
	f.Set("/", home)
	f.Set("/a?x=1&y=2", testweb.Article("a", "/"))
	f.crawl()
	var out bytes.Buffer
	count, err := f.GraphML(t.Context(), &out)
	expect.NoError(t, err)

	type element struct {
		ID     string `xml:"id,attr"`
		Source string `xml:"source,attr"`
		Target string `xml:"target,attr"`
		Data   []struct {
			Key   string `xml:"key,attr"`
			Value string `xml:",chardata"`
		} `xml:"data"`
	}
	var graph struct {
		Nodes []element `xml:"graph>node"`
		Edges []element `xml:"graph>edge"`
	}
	expect.NoError(t, xml.Unmarshal(out.Bytes(), &graph))
	nodes := map[string]map[string]string{}
	for _, node := range graph.Nodes {
		nodes[node.ID] = map[string]string{}
		for _, data := range node.Data {
			nodes[node.ID][data.Key] = strings.TrimPrefix(data.Value, f.URL(""))
		}
	}
	var edges []string
	for _, edge := range graph.Edges {
		edges = append(edges, nodes[edge.Source]["url"]+" "+nodes[edge.Target]["url"]+strings.Repeat(" nofollow", len(edge.Data)))
	}
	slices.Sort(edges)
	want := []string{"/ /a?x=1&y=2", "/ /missing", "/ http://other.test/ nofollow", "/a?x=1&y=2 /"}
	if !slices.Equal(edges, want) || count != len(want) || len(nodes) != 4 {
		t.Errorf("%d nodes and %d edges: %q", len(nodes), count, edges)
	}
	first := nodes[graph.Nodes[0].ID]
	if !strings.HasPrefix(first["title"], "Q&A <b>") || slices.Contains([]string{first["pagerank"], first["class"], first["layer"]}, "") {
		t.Errorf("the home page is %q", first)
	}
}

package export

import (
	"context"
	"database/sql"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/tiercel-crawler/tiercel/internal/query/scan"
)

// Gephi shows the attribute "label" on each node.
const graphMLStart = xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="url" for="node" attr.name="url" attr.type="string"/>
<key id="title" for="node" attr.name="title" attr.type="string"/>
<key id="state" for="node" attr.name="state" attr.type="string"/>
<key id="pagerank" for="node" attr.name="pagerank" attr.type="double"/>
<key id="class" for="node" attr.name="class" attr.type="string"/>
<key id="layer" for="node" attr.name="layer" attr.type="string"/>
<key id="nofollow" for="edge" attr.name="nofollow" attr.type="boolean"><default>false</default></key>
<graph id="links" edgedefault="directed">
`

// GraphML writes the link graph, and returns the number of its edges. It has a node for each
// row of the view pages, and an edge for each pair of URLs in the view links.
func (e Exporter) GraphML(ctx context.Context, out io.Writer) (edges int, err error) {
	if _, err := io.WriteString(out, graphMLStart); err != nil {
		return 0, err
	}
	var (
		id, target int64 // a row with a target is an edge
		nofollow   bool
		keys       = [...]string{"label", "url", "title", "state", "pagerank", "class", "layer"}
		values     [len(keys)]sql.NullString
	)
	dest := []any{&id, &target, &nofollow}
	for i := range values {
		dest = append(dest, &values[i])
	}
	for err := range scan.Into(ctx, e.DB, `
		SELECT n.id, 0, 0, ifnull(nullif(p.title, ''), p.url), p.url, p.title, p.state, p.pagerank, p.class, p.layer
		FROM _pages n CROSS JOIN pages p ON p.url = n.url
		UNION ALL
		SELECT l.source, l.target, l.nofollow, NULL, NULL, NULL, NULL, NULL, NULL, NULL
		FROM _links l CROSS JOIN _pages source ON source.id = l.source CROSS JOIN _pages target ON target.id = l.target
		WHERE NOT l.is_hint`, nil, dest...) {
		if err != nil {
			return edges, err
		}
		if target == 0 {
			_, err = fmt.Fprintf(out, "<node id=\"n%d\">%s</node>\n", id, graphMLData(keys[:], values[:]))
		} else {
			edges++
			_, err = io.WriteString(out, graphMLEdge(id, target, nofollow))
		}
		if err != nil {
			return edges, err
		}
	}
	_, err = io.WriteString(out, "</graph>\n</graphml>\n")
	return edges, err
}

// graphMLData leaves out NULL. Characters that XML does not allow become U+FFFD.
func graphMLData(keys []string, values []sql.NullString) string {
	var data strings.Builder
	for i, value := range values {
		if value.Valid {
			data.WriteString(`<data key="` + keys[i] + `">`)
			_ = xml.EscapeText(&data, []byte(value.String)) // a Builder does not fail
			data.WriteString("</data>")
		}
	}
	return data.String()
}

func graphMLEdge(source, target int64, nofollow bool) string {
	ends := fmt.Sprintf(`<edge source="n%d" target="n%d"`, source, target)
	if nofollow {
		return ends + `><data key="nofollow">true</data></edge>` + "\n"
	}
	return ends + "/>\n"
}

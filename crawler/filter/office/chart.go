package office

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tiercel-crawler/tiercel/crawler/filter/office/numberformat"
	"github.com/tiercel-crawler/tiercel/internal/document"
)

// A chartReader writes a chart's titles as it meets them, and collects its series.
type chartReader struct {
	Drawing
	calendar numberformat.Calendar
	series   []series
}

// A series is one line, or one colour of bars, with the figures that were saved with the chart.
type series struct {
	name       string
	categories points
	columns    []points // its values, and then any sizes of bubbles
}

// points are texts by their index, which may have gaps.
type points map[int]string

// Chart adds the titles and text boxes of the chart that an element refers to, and its figures as tables.
func (d Drawing) Chart(reference Element) {
	all := d.readChart(reference)
	for len(all) > 0 {
		// Series share a table as long as they have the same categories, which those of a scatter chart need not.
		shared := 1
		for shared < len(all) && maps.Equal(all[shared].categories, all[0].categories) {
			shared++
		}
		d.writeSeries(all[:shared])
		all = all[shared:]
	}
}

// ChartOnSheet is like Chart, but of the series it adds only the names, since their figures are in the cells.
func (d Drawing) ChartOnSheet(reference Element) {
	for _, s := range d.readChart(reference) {
		d.paragraph(s.name)
	}
}

func (d Drawing) readChart(reference Element) []series {
	archive := d.Relations.archive
	part := d.Relations.Part(reference.RelationID())
	if !archive.Has(part) {
		archive.NotRead("a chart that is missing")
		return nil
	}
	r := chartReader{Drawing: Drawing{d.Builder, archive.Relations(part)}}
	r.read(archive.Part(part).Watched())
	for box := range archive.Part(r.Relations.OfKind("chartUserShapes")).Named("txBody") {
		d.Paragraphs(box, false)
	}
	return r.series
}

func (r *chartReader) read(parent Element) {
	for e := range parent.Children() {
		r.element(e)
	}
}

func (r *chartReader) element(e Element) {
	switch e.Name {
	case "date1904":
		r.calendar.From1904 = e.Bool("val", true)
	case "ser":
		r.readSeries(e)
	case "rich":
		r.Paragraphs(e, false)
	case "v": // a title that is taken from a cell
		r.paragraph(e.Text())
	case "chartData": // of the kinds that came with Office 2016
		e.PassOver()
		r.Relations.archive.NotRead("the figures of a chart, such as a waterfall or a treemap")
	case "f", "formatCode", "separator", "txPr", "errBars", "trendline", "pivotSource", "pivotFmts", "printSettings", "extLst":
		e.PassOver() // where the figures come from, and how they are drawn
	default:
		r.read(e)
	}
}

func (r *chartReader) readSeries(parent Element) {
	var s series
	for e := range parent.Children() {
		switch e.Name {
		case "tx":
			e.PassOver() // the address of its cell
			for name := range e.Named("v") {
				s.name = joinWords(s.name, name.Text())
			}
		case "cat", "xVal":
			s.categories = r.readPoints(e)
		case "val", "yVal", "bubbleSize":
			s.columns = append(s.columns, r.readPoints(e))
		default:
			r.element(e)
		}
	}
	r.series = append(r.series, s)
}

// readPoints reads a list of texts or numbers. The levels of categories, such as months and years, are joined.
func (r *chartReader) readPoints(parent Element) points {
	const bytesPerPoint = 16
	archive, found := r.Relations.archive, points{}
	var format numberformat.Format
	var read func(Element)
	read = func(parent Element) {
		for e := range parent.Children() {
			switch e.Name {
			case "f", "extLst":
				e.PassOver()
			case "formatCode":
				format = archive.NumberFormat(e.Text())
			case "pt":
				index, text := e.Int("idx", 0), r.pointText(e, parent.Name, format)
				found[index] = joinWords(text, found[index])
				archive.CountText(bytesPerPoint + len(found[index]))
			default:
				read(e)
			}
		}
	}
	read(parent)
	return found
}

func (r *chartReader) pointText(point Element, list string, format numberformat.Format) (text string) {
	for value := range point.Named("v") {
		text = value.Text()
	}
	number, err := strconv.ParseFloat(text, 64)
	isListOfNumbers := list == "numCache" || list == "numLit"
	if err == nil && isListOfNumbers {
		return format.Number(number, &r.calendar)
	}
	return text
}

func joinWords(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + " " + second
}

// writeSeries writes a row for each category, which all the series share.
func (d Drawing) writeSeries(all []series) {
	header, columns := []string{""}, []points{all[0].categories}
	for _, s := range all {
		for _, column := range s.columns {
			header, columns = append(header, s.name), append(columns, column)
		}
	}
	var rows []int
	for _, column := range columns {
		rows = slices.AppendSeq(rows, maps.Keys(column))
	}
	slices.Sort(rows)
	rows = slices.Compact(rows)
	const bytesPerCell = 6
	if !d.Relations.archive.CountText(len(rows) * len(columns) * bytesPerCell) {
		return
	}
	d.Start(document.Table)
	d.row(len(columns), true, func(i int) string { return header[i] })
	for _, index := range rows {
		d.row(len(columns), false, func(i int) string { return columns[i][index] })
	}
	d.End()
}

func (d Drawing) row(cells int, isHeader bool, text func(cell int) string) {
	d.Start(document.Row)
	for i := range cells {
		d.StartCell(document.Cell{Header: isHeader})
		d.Text(text(i))
		d.End()
	}
	d.End()
}

func (d Drawing) paragraph(text string) {
	d.Start(document.Paragraph)
	d.Text(text)
	d.End()
}

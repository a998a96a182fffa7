package maintext

import "math/bits"

// A belief sums the bytes of some blocks, and how many of them are expected to be content.
type belief struct{ content, size int32 }

func (b belief) plus(other belief) belief {
	return belief{b.content + other.content, b.size + other.size}
}

func (b belief) minus(other belief) belief {
	return belief{b.content - other.content, b.size - other.size}
}

// beliefs holds the sums that describeContext needs.
type beliefs struct {
	before  []belief // for each block, the sum over those before it
	byStyle []belief
	// sectionEnd has, for a block that is a heading, where the next one is.
	sectionEnd []int32
}

func (b *beliefs) between(first, last int32) belief {
	end := int32(len(b.before) - 1)
	return b.before[min(last, end)].minus(b.before[min(max(first, 0), end)])
}

// describeContext adds what the trees so far make of the blocks around each block.
// It replaces the columns from first on.
func (d *describer) describeContext(b *beliefs, scores []int32, first int) {
	// The cap keeps one long block from outvoting all its neighbours.
	const maxBytes, precision = 600, 16
	n := int32(len(d.Blocks))
	b.before, b.byStyle, b.sectionEnd = resized(b.before, int(n)+1), resized(b.byStyle, len(d.styles)), resized(b.sectionEnd, int(n))
	var confidence float32 // the sum of chances, each weighted by its content
	for i := range n {
		size := precision * min(d.Blocks[i].Text.Len(), maxBytes)
		chance := d.probability(i, scores[i])
		own := belief{int32(float32(size) * chance), size}
		b.before[i+1], b.byStyle[d.styleOf[i]] = b.before[i].plus(own), b.byStyle[d.styleOf[i]].plus(own)
		confidence += float32(float32(own.content) * chance)
		b.sectionEnd[max(d.headingOf[i], 0)] = i + 1
	}
	total := b.before[n].content
	d.columns = first
	d.addColumns(func(i int32) {
		r, own := &d.row, b.between(i, i+1)
		mean := func(sum belief) { r.share(sum.content, sum.size) }
		mean(own)
		for _, reach := range [...]int32{1, 3, 10} {
			mean(b.between(i-reach, i))
			mean(b.between(i+1, i+1+reach))
		}
		mean(b.byStyle[d.styleOf[i]].minus(own))
		heading := max(d.headingOf[i], 0)
		mean(b.between(heading, heading+1))
		mean(b.between(heading, b.sectionEnd[heading]).minus(own))
		mean(b.between(d.copies[d.copyOf[i]].first, min(d.copies[d.copyOf[i]].first+1, i)))

		group := d.groupOf(d.outline, i)
		for range groupLevels {
			sum := b.between(d.nodes[group].First, d.nodes[group].Last)
			mean(sum.minus(own))
			r.share(sum.content, total)
			group = d.nodeFacts[group].group
		}
		series := &d.nodes[d.nodes[d.nodeFacts[d.Blocks[i].Node].item].Parent]
		mean(b.between(series.First, series.Last).minus(own))

		r.share(b.before[i].content, total)
		r.count(b.before[i].content / precision)
		r.count((total - b.before[i+1].content) / precision)
		r.count(int32(bits.Len32(uint32(total))))
		r.share(int32(8*confidence/float32(total+1)), 8)
	})
}

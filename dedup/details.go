package dedup

import (
	"bytes"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tiercel-crawler/tiercel/internal/text/swar"
)

const (
	// maxLabelBytes is the longest line that is taken for a label or a value rather than a sentence.
	maxLabelBytes = 79
	// maxOpeningLabels is the most such lines that introduce a text. More of them are a list.
	maxOpeningLabels = 12
)

// details samples the few words that a page states about its subject, such as a
// place and a salary. They set it apart however much text it shares with another.
// Dates and counters are left out, as they differ between fetches of one page.
type details []word

func detailsOf(c Content, buf []word) []word {
	d := details(buf)
	d.addOpeningLabels(c.Lead, c.Body)
	for _, text := range [...][]byte{c.Lead, c.Body} {
		d.addLabelled(text, true)
		d.addAmounts(text)
	}
	d.addLabelled(c.Beside, false)
	return d
}

func (d *details) add(value []byte) { *d = addToSample(*d, value) }

// addOpeningLabels adds the short lines above a text's first sentence.
func (d *details) addOpeningLabels(lead, body []byte) {
	labels := make([][]byte, 0, maxOpeningLabels)
	for _, text := range [...][]byte{lead, body} {
		for line := range bytes.Lines(text) {
			if line = bytes.TrimSpace(line); len(line) > maxLabelBytes {
				for _, label := range labels {
					d.addNames(label)
				}
				return
			}
			if len(labels) == maxOpeningLabels {
				return
			}
			labels = append(labels, line)
		}
	}
}

// addLabelled adds the values of lines such as "Location: Berlin", and those that
// follow a well-known label in a cell or on a line of its own.
func (d *details) addLabelled(text []byte, withAnyLabel bool) {
	isValue := false
	for line := range bytes.Lines(text) {
		if len(line) > 2*maxLabelBytes {
			isValue = false
			continue
		}
		label, value := cutLabel(line)
		isKnown := isLabelOfDetail(label)
		switch {
		case isKnown:
			d.add(value)
		case isValue:
			d.add(line)
		case withAnyLabel && len(line) <= maxLabelBytes:
			d.addNames(value)
		}
		isValue = isKnown && len(value) == 0
	}
}

// cutLabel cuts a line at a colon or the border of a cell, if that comes early.
func cutLabel(line []byte) (label, value []byte) {
	const reach, wideColon = 40, "："
	for i, c := range line[:min(len(line)-1, reach)] {
		if c == '\t' || c == ':' && line[i+1] == ' ' {
			return line[:i], bytes.TrimSpace(line[i+1:])
		}
		if c == wideColon[0] && bytes.HasPrefix(line[i:], []byte(wideColon)) {
			return line[:i], bytes.TrimSpace(line[i+len(wideColon):])
		}
	}
	return line, nil
}

// isLabelOfDetail knows the labels whose value is a detail even if it has figures.
func isLabelOfDetail(label []byte) bool {
	var buf [20]byte
	if len(label) > len(buf) {
		return false
	}
	lower := buf[:0]
	for _, r := range string(label) {
		lower = utf8.AppendRune(lower, unicode.ToLower(r))
	}
	switch string(bytes.Trim(lower, " \n:.#")) {
	case "location", "locations", "job location", "work location", "office", "city", "venue", "where", "when",
		"salary", "salary range", "pay", "pay range", "compensation", "wage", "hours", "price", "rent",
		"job id", "job number", "job reference", "requisition id", "req id", "sku", "isbn", "part number", "item number",
		"standort", "arbeitsort", "einsatzort", "ort", "gehalt", "vergütung", "preis", "kennziffer", "artikelnummer",
		"lieu", "localisation", "salaire", "rémunération", "prix", "ubicación", "lugar", "salario", "sueldo", "precio",
		"localização", "salário", "preço", "sede", "luogo", "stipendio", "prezzo", "locatie", "standplaats", "salaris", "prijs", //nolint:misspell // these are other languages
		"lokalizacja", "wynagrodzenie", "cena", "город", "зарплата", "цена", "勤務地", "給与", "価格", "工作地点", "薪资", "价格", "근무지", "급여":
		return true
	default:
		return false
	}
}

// addNames adds the parts of a line such as "Berlin · Full time · 3 days ago" that are no sentence, time or number.
func (d *details) addNames(line []byte) {
	if last, _ := utf8.DecodeLastRune(line); strings.ContainsRune(".!?。", last) {
		return
	}
	for part := range bytes.FieldsFuncSeq(line, func(r rune) bool { return r == '·' || r == '•' || r == '|' || r == '\t' || r == '—' }) {
		if !bytes.ContainsFunc(part, unicode.IsDigit) && !tellsTime(part) {
			d.add(part)
		}
	}
}

func tellsTime(text []byte) bool {
	for word := range bytes.FieldsSeq(text) {
		for _, known := range [...]string{"ago", "now", "today", "yesterday", "heute", "gestern", "aujourd'hui", "hier", "hoy", "ayer"} {
			if len(word) == len(known) && bytes.EqualFold(word, []byte(known)) {
				return true
			}
		}
	}
	return false
}

// addAmounts adds each sum of money, with the other end of its range, as in "€50–60".
func (d *details) addAmounts(text []byte) {
	for i := 0; i < len(text); {
		digits := swar.InRange(swar.Load(text, i), '0', '9')
		if digits == 0 {
			i += 8
			continue
		}
		start := i + bits.TrailingZeros64(digits)/8
		i = endOfFigures(text, start)
		if hasCurrency(bytes.TrimSuffix(text[:start], []byte(" ")), bytes.TrimPrefix(text[i:], []byte(" "))) {
			d.add(text[start:i])
		}
	}
}

// endOfFigures returns the end of "50,000", "50 000", "50k" or "50 – 60".
func endOfFigures(text []byte, start int) (end int) {
	const maxGap = len("k – ")
	end = start + 1
	for i := end; i < len(text) && i <= end+maxGap; i++ {
		if text[i]-'0' < 10 {
			end = i + 1
		} else if strings.IndexByte(",.' kK-–", text[i]) < 0 {
			break
		}
	}
	if end < len(text) && text[end]|0x20 == 'k' && !bytes.HasPrefix(text[end:], []byte("kr")) {
		end++
	}
	return end
}

// hasCurrency reports whether a currency directly precedes or follows a number.
func hasCurrency(before, after []byte) bool {
	last, _ := utf8.DecodeLastRune(before)
	first, _ := utf8.DecodeRune(after)
	if isCurrencySign(last) || isCurrencySign(first) || isCurrencyCode(before[max(len(before)-3, 0):]) {
		return true
	}
	return isCurrencyCode(after[:min(len(after), 3)]) || bytes.HasPrefix(after, []byte("kr"))
}

func isCurrencySign(r rune) bool {
	return r == '$' || r == '£' || r == '¥' || '₠' <= r && r <= '₿' || r == '円' || r == '元' || r == '원' || r == '万'
}

func isCurrencyCode(code []byte) bool {
	switch string(code) {
	case "EUR", "Eur", "eur", "USD", "dol", "GBP", "CHF", "CAD", "AUD", "SEK", "NOK", "DKK", "PLN", "CZK", "INR", "JPY", "zł", "Kč":
		return true
	default:
		return false
	}
}

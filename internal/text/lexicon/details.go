package lexicon

// These lists are code rather than files, since every short line of a page is tested against them.

// MaxDetailLabelBytes is more than the length of any label that IsDetailLabel knows.
const MaxDetailLabelBytes = 20

// IsDetailLabel reports whether a label in lower case introduces what sets one advert or offer
// apart from the next, such as a place, a salary or an article number.
func IsDetailLabel(label []byte) bool {
	switch string(label) {
	case "location", "locations", "job location", "work location", "office", "city", "venue", "where", "when",
		"salary", "salary range", "pay", "pay range", "compensation", "wage", "hours", "price", "rent",
		"job id", "job number", "job reference", "requisition id", "req id",
		"sku", "isbn", "isbn-10", "isbn-13", "ean", "upc", "gtin", "mpn", "model", "model number", "part number", "item number",
		"standort", "arbeitsort", "einsatzort", "ort", "gehalt", "vergütung", "preis", "kennziffer", "artikelnummer",
		"lieu", "localisation", "salaire", "rémunération", "prix", "ubicación", "lugar", "salario", "sueldo", "precio",
		"localização", "salário", "preço", "sede", "luogo", "stipendio", "prezzo", "locatie", "standplaats", "salaris", "prijs", //nolint:misspell // these are other languages
		"lokalizacja", "wynagrodzenie", "cena", "город", "зарплата", "цена", "勤務地", "給与", "価格", "工作地点", "薪资", "价格", "근무지", "급여":
		return true
	default:
		return false
	}
}

// IsRelativeTime reports whether a word in lower case dates something from the moment of reading.
func IsRelativeTime(word []byte) bool {
	switch string(word) {
	case "ago", "now", "today", "yesterday", "heute", "gestern", "aujourd'hui", "hier", "hoy", "ayer":
		return true
	default:
		return false
	}
}

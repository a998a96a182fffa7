package lexicon

// The currencies are code rather than a file, since every number on a page is tested against them.

// IsCurrencySign reports whether a character always stands for a currency.
func IsCurrencySign(r rune) bool {
	isInUnicodeBlock := '₠' <= r && r <= '₿' // "Currency Symbols", which has € and ₹
	isOlder := r == '$' || r == '£' || r == '¥'
	return isInUnicodeBlock || isOlder
}

// MaxCurrencyNameBytes is the length of the longest name that IsCurrencyName knows.
const MaxCurrencyNameBytes = len("dollars")

// IsCurrencyName reports whether a word stands for a currency if a number is beside it.
func IsCurrencyName(word []byte) bool {
	switch string(word) {
	case "AUD", "CAD", "CHF", "CZK", "DKK", "EUR", "GBP", "INR", "JPY", "NOK", "PLN", "SEK", "USD",
		"dollar", "dollars", "Eur", "eur", "Euro", "euro", "Euros", "euros",
		"Ft", "Kč", "kr", "lei", "RM", "Rp", "Rs", "TL", "zł", "грн", "руб", "元", "円", "원":
		return true
	default:
		return false
	}
}

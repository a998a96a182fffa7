package maintext

import (
	"bytes"
	"strings"
)

// Phrases are in lower case, and separated by "|".
const (
	soldOutPhrases = "sold out|out of stock|unavailable|notify me|ausverkauft|nicht verfügbar|nicht lieferbar|épuisé|rupture de stock|" +
		"agotado|esgotado|esaurito|uitverkocht|нет в наличии|売り切れ|在庫なし|售罄|缺货|품절"
	stockPhrases = "in stock|back-order|backorder|pre-order|preorder|auf lager|lieferbar|en stock|disponible|em estoque|disponibile|" +
		"op voorraad|в наличии|在庫|有货"
	buyPhrases = "add to cart|add to bag|add to basket|buy now|warenkorb|au panier|al carrito|a la cesta|ao carrinho|al carrello|" +
		"winkelwagen|в корзину|カートに|购物车"
)

func isSoldOut(text []byte) bool { return saysAnyOf(text, soldOutPhrases) }
func saysBuy(text []byte) bool   { return saysAnyOf(text, buyPhrases) }

func tellsStock(text []byte) bool {
	return isSoldOut(text) || saysAnyOf(text, stockPhrases) || bytes.HasSuffix(bytes.TrimRight(text, ".!"), []byte(" left"))
}

// saysAnyOf reports whether a label has one of the phrases.
func saysAnyOf(text []byte, phrases string) bool {
	const maxLabelBytes = 60
	return len(text) <= maxLabelBytes && hasPhrase(text, phrases)
}

func hasPhrase(text []byte, phrases string) bool {
	lower := strings.ToLower(string(text))
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(lower, phrase) {
			return true
		}
	}
	return false
}

// namesCurrency reports whether a label starts or ends with the abbreviation of a currency.
func namesCurrency(text []byte) bool {
	const maxLabelBytes, figures = 24, "0123456789 .,:-–'"
	if len(text) > maxLabelBytes {
		return false
	}
	switch string(bytes.Trim(text, figures)) {
	case "EUR", "USD", "GBP", "CHF", "CAD", "AUD", "SEK", "NOK", "DKK", "PLN", "kr", "zł", "Kč", "Ft", "lei", "TL", "Rs", "Rp", "RM",
		"руб", "грн", "円", "元", "원":
		return true
	default:
		return false
	}
}

package numberformat

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// number shows a value that is not negative, and reports whether no digit but zero is left of it.
func (s *section) number(value float64) (shown string, isZero bool) {
	switch {
	case s.has(generalToken):
		at := s.index(generalToken)
		return literals(s.tokens[:at]) + general(value) + literals(s.tokens[at+1:]), value == 0
	case !s.has(digitToken):
		return literals(s.tokens), true
	case s.has(exponentToken):
		return s.scientific(value), value == 0
	case s.isFraction():
		return s.fraction(value)
	}
	return decimal(s.tokens, value, s.scale, s.isGrouped)
}

func literals(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.text)
	}
	return text.String()
}

func countDigits(tokens []token) (count int) {
	for _, t := range tokens {
		if t.kind == digitToken {
			count++
		}
	}
	return count
}

// cutAtPoint returns the tokens before the decimal point, and those from it on.
func cutAtPoint(tokens []token) (whole, decimals []token) {
	at := indexOf(tokens, pointToken)
	if at < 0 {
		return tokens, nil
	}
	return tokens[:at], tokens[at:]
}

// round returns the digits of value × 10^scale. It rounds the decimal number
// that was typed, and halves up: 2.675 is 2.68, though its float is a little less.
func round(value float64, scale, places int) (whole, decimals string) {
	mantissa, exponent := splitExponent(value)
	exact, _ := new(big.Rat).SetString(mantissa + "e" + strconv.Itoa(exponent+scale))
	whole, decimals, _ = strings.Cut(exact.FloatString(places), ".")
	return strings.TrimLeft(whole, "0"), strings.TrimRight(decimals, "0")
}

func splitExponent(value float64) (mantissa string, exponent int) {
	mantissa, digits, _ := strings.Cut(strconv.FormatFloat(value, 'e', significantDigits-1, 64), "e")
	exponent, _ = strconv.Atoi(digits) // FormatFloat wrote it
	return mantissa, exponent
}

func decimal(tokens []token, value float64, scale int, isGrouped bool) (shown string, isZero bool) {
	wholeTokens, decimalTokens := cutAtPoint(tokens)
	whole, decimals := round(value, scale, countDigits(decimalTokens))
	return fillWhole(wholeTokens, whole, isGrouped) + fillDecimals(decimalTokens, decimals), whole+decimals == ""
}

// fillWhole puts digits into their places from the right. The first place takes all that are left.
func fillWhole(tokens []token, digits string, isGrouped bool) string {
	first := indexOf(tokens, digitToken)
	if first < 0 {
		return literals(tokens) + digits
	}
	var parts []string // from the right
	written := 0
	write := func(digit string) {
		if isGrouped && written > 0 && written%3 == 0 {
			parts = append(parts, ",")
		}
		parts = append(parts, digit)
		written++
	}
	for i, t := range slices.Backward(tokens) {
		switch {
		case t.kind != digitToken:
			parts = append(parts, t.text)
		case written < len(digits):
			write(string(digits[len(digits)-1-written]))
		case t.text == "0":
			write("0")
		}
		for i == first && written < len(digits) {
			write(string(digits[len(digits)-1-written]))
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

// fillDecimals puts digits into their places after the point, which shows only if a digit follows.
func fillDecimals(tokens []token, digits string) string {
	var text strings.Builder
	hasDigit := false
	for _, t := range tokens {
		switch {
		case t.kind != digitToken:
			text.WriteString(t.text)
		case digits != "":
			text.WriteByte(digits[0])
			digits, hasDigit = digits[1:], true
		case t.text == "0":
			text.WriteByte('0')
			hasDigit = true
		}
	}
	if !hasDigit {
		return strings.TrimPrefix(text.String(), ".")
	}
	return text.String()
}

// scientific keeps the exponent a multiple of the places before the point, as in ##0.0E+0.
func (s *section) scientific(value float64) string {
	at := s.index(exponentToken)
	mantissaTokens, mark := s.tokens[:at], s.tokens[at].text
	wholeTokens, decimalTokens := cutAtPoint(mantissaTokens)
	step := max(countDigits(wholeTokens), 1)
	_, exponent := splitExponent(value)
	exponent = step * int(math.Floor(float64(exponent)/float64(step)))
	whole, _ := round(value, -exponent, countDigits(decimalTokens))
	if len(whole) > step { // 9.99 has become 10.0
		exponent += step
	}
	mantissa, _ := decimal(mantissaTokens, value, -exponent, false)
	sign := strings.TrimPrefix(mark[1:], "-")
	if exponent < 0 {
		sign = "-"
	}
	return mantissa + mark[:1] + sign + fillWhole(s.tokens[at+1:], strconv.Itoa(max(exponent, -exponent)), false)
}

// isFraction tells # ?/? from 0/year, and from 00/00/0000, which only spreads digits.
func (s *section) isFraction() bool {
	at := s.index(slashToken)
	if at < 1 || s.tokens[at-1].kind != digitToken {
		return false
	}
	after := s.tokens[at+1:]
	return strings.IndexAny(literals(after), "#?0123456789") == 0 && indexOf(after, slashToken) < 0
}

func (s *section) fraction(value float64) (shown string, isZero bool) {
	slash, first := s.index(slashToken), s.index(digitToken)
	after := literals(s.tokens[slash+1:])
	suffix := strings.TrimLeft(after, "#?0123456789")
	hasWhole := countDigits(s.tokens[first:slash]) < slash-first // a literal parts it from the numerator

	whole := 0.0
	if hasWhole {
		whole = math.Floor(value)
	}
	denominator := denominatorOf(value-whole, strings.TrimSuffix(after, suffix))
	numerator := math.Round((value - whole) * denominator)
	if hasWhole && numerator == denominator {
		whole, numerator = whole+1, 0
	}
	switch {
	case hasWhole && numerator == 0:
		shown = general(whole)
	case whole > 0:
		shown = fmt.Sprintf("%.0f %.0f/%.0f", whole, numerator, denominator)
	default:
		shown = fmt.Sprintf("%.0f/%.0f", numerator, denominator)
	}
	return literals(s.tokens[:first]) + shown + suffix, whole+numerator == 0
}

// denominatorOf returns the one that a pattern fixes, as in ?/8, or else the best with as many digits.
func denominatorOf(value float64, pattern string) float64 {
	const maxDigits = 3 // the most that Excel offers; it bounds the search
	if fixed, err := strconv.Atoi(pattern); err == nil && fixed > 0 {
		return float64(fixed)
	}
	miss := func(denominator float64) float64 { return math.Abs(value - math.Round(value*denominator)/denominator) }
	best, end := 1.0, math.Pow10(min(len(pattern), maxDigits))
	for denominator := 2.0; denominator < end; denominator++ {
		if miss(denominator) < miss(best) {
			best = denominator
		}
	}
	return best
}

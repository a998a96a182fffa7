package office

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Numerals is a way of counting, named by how it writes the number one: "1",
// "01", "a", "I", "α", "①" and so on. One that is not known counts in digits, and "" writes nothing.
type Numerals string

// Format writes a number.
func (n Numerals) Format(number int) string {
	const maxNumber = 3999 // as Roman numerals go; letters, which repeat, get long too
	if n == "" {
		return ""
	}
	if number < 1 || number > maxNumber {
		return strconv.Itoa(number)
	}
	one, _ := utf8.DecodeRuneInString(string(n))
	if unicode.IsUpper(one) {
		return strings.ToUpper(Numerals(strings.ToLower(string(n))).Format(number))
	}
	letters := []rune(n.alphabet())
	switch {
	case n == "01":
		return fmt.Sprintf("%02d", number)
	case n == "i":
		return roman(number)
	case n == "一" && number < 100:
		return chinese(number)
	case n == "①" && number <= 20:
		return string(one + rune(number-1))
	case len(letters) > 0: // After z come aa and bb.
		return strings.Repeat(string(letters[(number-1)%len(letters)]), (number-1)/len(letters)+1)
	}
	return strconv.Itoa(number)
}

// alphabet returns the letters that are counted through, or "".
func (n Numerals) alphabet() string {
	for _, alphabet := range [...]string{
		"abcdefghijklmnopqrstuvwxyz",
		"абвгдежзиклмнопрстуфхцчшщыэюя",
		"αβγδεζηθικλμνξοπρστυφχψω",
		"אבגדהוזחטיכלמנסעפצקרשת",
		"أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
		"กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ",
		"アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
		"イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン",
		"가나다라마바사아자차카타파하",
		"ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
		"甲乙丙丁戊己庚辛壬癸",
	} {
		if strings.HasPrefix(alphabet, string(n)) {
			return alphabet
		}
	}
	return ""
}

func roman(number int) string {
	var numeral strings.Builder
	values := [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	for i, letters := range [...]string{"m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"} {
		numeral.WriteString(strings.Repeat(letters, number/values[i]))
		number %= values[i]
	}
	return numeral.String()
}

// chinese writes a number from 1 to 99.
func chinese(number int) string {
	digits := [...]string{"", "一", "二", "三", "四", "五", "六", "七", "八", "九"}
	tens, ones := number/10, digits[number%10]
	switch tens {
	case 0:
		return ones
	case 1:
		return "十" + ones
	}
	return digits[tens] + "十" + ones
}

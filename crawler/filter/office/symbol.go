package office

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tiercel-crawler/tiercel/crawler/filter/symbolfont"
)

// Symbol returns the sign of Word's sym or symEx, which give a font and a code in it.
func Symbol(e Element) string {
	code, _ := strconv.ParseInt(e.Attr("char"), 16, 32) // It is 0, and so no text, if it is malformed.
	sign := symbolfont.Decode(e.Attr("font"), string(rune(code)))
	if strings.ContainsFunc(sign, symbolfont.IsPrivate) {
		e.parser.archive.NotRead(fmt.Sprintf("a sign in the font %.60q", e.Attr("font")))
	}
	return sign
}

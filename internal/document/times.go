package document

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// StartTime opens text that the markup calls a time, in any language. The
// argument is the same time as machines read it, best in ISO 8601, or "".
func (b *Builder) StartTime(datetime string) {
	b.startStyle(0)
	datetime = strings.TrimSpace(datetime)
	if isDuration(datetime) {
		return // a duration, such as a recipe's, does not age
	}
	b.scope.style, b.scope.date = b.scope.style|timed, noDate
	if t, err := time.Parse(time.DateOnly, datetime[:min(len(datetime), len(time.DateOnly))]); err == nil {
		b.scope.date = date(t.Year()%128<<9 | int(t.Month())<<5 | t.Day())
	} else if datetime != "" {
		b.scope.date = unreadDate
	}
}

// isDuration accepts both of HTML's forms: "PT1H30M" and "1h 30m".
func isDuration(datetime string) bool {
	units := strings.Trim(datetime, "0123456789. ")
	hasOnlyUnits := units != "" && strings.Trim(units, "0123456789. wdhmsWDHMS") == ""
	return strings.HasPrefix(datetime, "P") || hasOnlyUnits
}

// A date is the one that a time's markup gives. It has the year's lowest
// seven bits, four for the month, and five for the day.
type date uint16

const (
	noDate     date = 0
	unreadDate date = 1 // The markup has one in another form, such as a Unix time.
)

// isShownIn reports whether one of the numbers in a text is the date's day of the month.
func (d date) isShownIn(text string) bool {
	for number := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		if n, err := strconv.Atoi(number); err == nil && d > unreadDate && n == int(d%32) {
			return true
		}
	}
	return false
}

// A shownTime is a time as a page shows it.
type shownTime struct {
	text string
	date date
}

var (
	yearPattern = regexp.MustCompile(`\d{4}`)
	datePattern = regexp.MustCompile(`(?i)\d{4}|\d[./-]\d\d?[./-]|\d/\d|\d ?[月월] ?\d|\d\. \pL{3}|\d de \pL{3}|` +
		`\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b|` +
		`\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b`)
	clockPattern = regexp.MustCompile(`(?i)\d\d?(?:[:.]\d\d)? ?(?:[ap]\.?m|Uhr)\b|\d\d?:\d\d|\d\d?h\d\d\b`)
	// durationPattern leaves out "5m" and "6d", which is how feeds write an age.
	durationPattern = regexp.MustCompile(`(?i)^(?:(?:\d[\d.,½–-]* ?(?:se[ck]|min|h(?:ou|eu)?r|hora|or[ae]|std|stunde|day|tag|jour|d[ií]a|week|woche|month)\pL*\.?` +
		`(?:,| and| und| et)? ?)+|\d+ ?h ?\d+ ?m(?:in)?)$`)
	// statePattern has what stands in for the time of an event, or for opening hours.
	statePattern = regexp.MustCompile(`(?i)cancel|postpone|reschedul|delay|suspend|closed|\bopen\b|sold out|\bended|expired|\btb[acd]\b|to be |` +
		`abgesagt|verschoben|entfällt|geschlossen|ausverkauft|annul|reporté|fermé|aplazad|cerrad|rinviat|chius|afgelast|gesloten|отмен|中止|延期|取消|취소`)
)

// differsFrom reports whether a later time says something else: another date, hour
// of the day or duration, or words in place of one. Any other difference is taken
// to come from a relative time having aged, since its words could be those of any language.
func (t shownTime) differsFrom(other shownTime) bool {
	isSameDay := t.date == other.date && t.date > unreadDate
	switch {
	case t.text == other.text:
		return false
	case statePattern.MatchString(t.text), statePattern.MatchString(other.text), t.isDuration() && other.isDuration():
		return true
	case t.isFixed() && other.isWords(), t.isWords() && other.isFixed() && t.date != other.date:
		return true // Words age into a date only while the markup's stays the same, and a date never ages into words.
	case !isSameDay && t.isDate() && other.isDate(), yearPattern.MatchString(t.text) && yearPattern.MatchString(other.text):
		return true
	}
	clocks, otherClocks := clockPattern.FindAllString(t.text, -1), clockPattern.FindAllString(other.text, -1)
	return len(clocks) > 0 && len(otherClocks) > 0 && !slices.Equal(clocks, otherClocks)
}

func (t shownTime) isDate() bool { return t.date.isShownIn(t.text) || datePattern.MatchString(t.text) }

func (t shownTime) isDuration() bool { return t.date == noDate && durationPattern.MatchString(t.text) }

// isFixed reports whether the text surely names a date or an hour of the day.
func (t shownTime) isFixed() bool {
	return datePattern.MatchString(t.text) || clockPattern.MatchString(t.text)
}

// isWords reports whether the text has neither a number, nor a date, nor a relative time that is known.
func (t shownTime) isWords() bool {
	isRelative := relativeTimePattern.MatchString(t.text) || nearDayPattern.MatchString(t.text)
	return !strings.ContainsFunc(t.text, unicode.IsDigit) && !t.isFixed() && !isRelative
}

// nearDayPattern has the words that take the place of a date or an hour as that comes near or passes.
var nearDayPattern = regexp.MustCompile(`(?i)\b(?:now|tomorrow|tonight|ago|heute|gestern|morgen|aujourd|hier|demain|hoy|ayer|mañana|hoje|ontem|oggi|ieri|` +
	`domani|vandaag|gisteren|dziś|wczoraj)|сегодня|вчера|завтра|[今昨明][日天]|오늘|어제|내일`)

// relativeTimePattern finds a time that is counted back from now, where no markup
// says so. One that is counted forward is left alone: "ships in 3 days" is a fact.
var relativeTimePattern = regexp.MustCompile(`(?i)` + strings.Join([]string{
	`(?:(?:about|over|almost|around|less than|more than) )?(?:(?:\d+ ?|\b(?:an?|one|(?:a )?few|several) )` +
		`(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|w(?:ee)?k|mo(?:nth)?|y(?:ea)?r|moment|[smhdwy])s?\.?,? (?:and )?){1,3}ago\b`,
	`\b(?:just now|(?:moments|seconds) ago|today|yesterday|last (?:week|month|year))\b`,
	`\bvor (?:\d+|eine[mr]) (?:Sekunde|Minute|Stunde|Tag|Woche|Monat|Jahr)(?:e?n)?`,
	`\b(?:il y a|hace|há) (?:\d+|un[ae]?|uma?) (?:se[cg][ou]nd[eo]|minut[eo]|heure|hora|jour|d[ií]a|semaine|semana|mois|m[eê]s(?:es)?|an|a[ñn]o)s?`,
	`\d+ (?:second[oi]|minut[oi]|or[ae]|giorn[oi]|settiman[ae]|mes[ei]|ann[oi]) fa\b`,
	`\d+ \pL+ (?:geleden|temu|назад|önce)`,
	`\d+ ?(?:秒|分钟|分鐘|分|小时|小時|時間|天|日|周|週間?|个月|個月|[かヶ]月|年)前`,
	`\d+(?:초|분|시간|일|주|개월|년) 전`,
}, "|"))

// longAgoPattern finds 30 years or more, which is a fact of history rather than the age of a post.
var longAgoPattern = regexp.MustCompile(`(?i)(?:\d{3}|[3-9]\d) ?(?:y|jahr|jaar|an|año|lat|лет|год|年|년)`)

// equalButForRelativeTimes looks for a relative time only where the texts part,
// so that it costs little and stops at the first real difference.
func equalButForRelativeTimes(a, b string) bool {
	for a != b {
		at := commonPrefix(a, b)
		endA, foundA := relativeTimeEnd(a, at)
		endB, foundB := relativeTimeEnd(b, at)
		if !foundA || !foundB {
			return false
		}
		a, b = a[endA:], b[endB:]
	}
	return true
}

// relativeTimeEnd returns the end of the relative time that covers an offset.
func relativeTimeEnd(text string, offset int) (end int, found bool) {
	const reach = 64 // bytes, more than a relative time has
	start := max(offset-reach, 0)
	for _, match := range relativeTimePattern.FindAllStringIndex(text[start:min(offset+reach, len(text))], -1) {
		if start+match[0] <= offset && offset < start+match[1] {
			return start + match[1], !longAgoPattern.MatchString(text[start+match[0] : start+match[1]])
		}
	}
	return 0, false
}

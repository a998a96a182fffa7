package visit

// Withheld says why a request went without the login that fetch.sites has for its host.
type Withheld uint8

// The reasons. The values are stored.
const (
	NotWithheld Withheld = iota
	WithheldInClear
	WithheldFromOtherSite
)

// String returns the reason in plain words, or "".
func (w Withheld) String() string {
	switch w {
	case WithheldInClear:
		return "its login was withheld, since plain HTTP would show it to the network; to send it anyway, give a seed with http:// for this host"
	case WithheldFromOtherSite:
		return "its login was withheld, since a page or frame of another site asked for it"
	default:
		return ""
	}
}

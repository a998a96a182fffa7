package config

import (
	"cmp"
	"maps"
	"slices"
)

// A database may come from a stranger, who can write any choices into it. So what runs a program,
// or sends the user's variables and traffic elsewhere, is taken only from the user.

// PrivilegedKeys returns the keys for which a database from elsewhere cannot speak.
func PrivilegedKeys() []string { return append(AccessKeys(), "render.browser") }

// FromElsewhere returns what may be used of choices that were not stored in this very copy of the database.
// The values of the privileged keys are lost, also those in the config file, until the user names that.
func (c Choices) FromElsewhere() Choices {
	return Choices{File: c.File, FileIsForeign: c.File != "", FromFile: c.FromFile.withoutPrivileges(), FromFlags: c.FromFlags.withoutPrivileges()}
}

// withoutPrivileges returns a copy that has lost the values of the privileged keys, unless they are the defaults.
func (given values) withoutPrivileges() values {
	kept := maps.Clone(given)
	for key, harmless := range Default().valuesOf(PrivilegedKeys()) {
		v, isGiven := given[key]
		if isGiven && !v.equal(harmless) {
			kept[key] = value{Digest: cmp.Or(v.Digest, digest([]byte(v.YAML)))}
		}
	}
	return kept
}

// distrustFile takes back what the config file, which the user has not named, has given to privileged keys.
func (r *Run) distrustFile(l *loader) {
	r.Choices.FileIsForeign, r.Choices.FromFile = true, r.Choices.FromFile.withoutPrivileges()
	*l.config = *l.config.With(Default(), PrivilegedKeys()...)
}

// whyLost says why the run lacks the value of a key.
func (r *Run) whyLost(key string) string {
	byFile := r.Origin(key) == ByFile
	switch {
	case byFile && r.Choices.FileIsForeign && !r.FileIsGone:
		return "but the database is a copy or was upgraded, so it is not taken from " + r.Choices.File + " unless you name that file"
	case !slices.Contains(AccessKeys(), key):
		return "which is not taken from a database that is a copy or was upgraded"
	case byFile:
		return "which is never stored, and it came from " + r.Choices.File + ", which is gone"
	}
	return "which is never stored, and an earlier run was given it"
}

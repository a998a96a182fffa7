package sqlite

import "regexp"

// ViewDescription is what the definition of a public view says about it. The comments stand inside
// the statement, where the shell's .schema shows them, and the view about and the manual repeat them:
//
//	CREATE VIEW classes (
//	    -- What a row is.
//	    class, -- What this column holds
//	    size   -- What this one does
//	) AS ...
type ViewDescription struct {
	Name, Summary string
	Columns       []ColumnDescription
}

// ColumnDescription explains one column of a view.
type ColumnDescription struct{ Name, Meaning string }

// DescribeViews returns the descriptions in a script.
func DescribeViews(script string) []ViewDescription {
	viewPattern := regexp.MustCompile(`(?ms)^CREATE VIEW (\w+) \(\s*-- (.*?)\r?$(.*?)^\) AS`)
	columnPattern := regexp.MustCompile(`(?m)^ +"?(\w+)"?,? +-- (.*?)\r?$`)
	var views []ViewDescription
	for _, match := range viewPattern.FindAllStringSubmatch(script, -1) {
		view := ViewDescription{Name: match[1], Summary: match[2]}
		for _, column := range columnPattern.FindAllStringSubmatch(match[3], -1) {
			view.Columns = append(view.Columns, ColumnDescription{Name: column[1], Meaning: column[2]})
		}
		views = append(views, view)
	}
	return views
}

func storeMeanings(c *Conn, views []ViewDescription) {
	c.Exec(`DELETE FROM _about`)
	for _, view := range views {
		for _, column := range view.Columns {
			c.Exec(`INSERT INTO _about VALUES (?, ?, ?)`, view.Name, column.Name, column.Meaning)
		}
	}
}

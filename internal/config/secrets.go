package config

import (
	"maps"
	"regexp"
	"slices"
)

// SecretVariables returns the names of the environment variables that the settings read.
func (c *Config) SecretVariables() []string {
	var names []string
	addReferences := func(text string) {
		for _, match := range regexp.MustCompile(`\$\{(`+variableName+`)\}`).FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
	}
	addReferences(c.Fetch.Proxy)
	for _, site := range c.Fetch.Sites {
		names = append(slices.AppendSeq(names, maps.Values(site.HeadersEnv)), site.PasswordEnv, site.BearerEnv)
	}
	for _, hook := range c.Notify.Webhooks {
		names = append(names, hook.SecretEnv)
		addReferences(hook.URL)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

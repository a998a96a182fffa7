package main

import "github.com/spf13/cobra"

func (a *app) dataCommands() []*cobra.Command {
	return []*cobra.Command{a.searchCommand()}
}

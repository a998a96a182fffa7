package main

import "github.com/spf13/cobra"

func (a *app) workerCommands() []*cobra.Command { return []*cobra.Command{a.workerCommand()} }

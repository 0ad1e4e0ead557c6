// Command ergmlab fits and explores statistical network models.
package main

import (
	"os"

	"ergmlab/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }

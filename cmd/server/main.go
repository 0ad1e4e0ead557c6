// Command server is "ergmlab serve".
package main

import (
	"os"

	"ergmlab/internal/cli"
)

func main() { os.Exit(cli.Main(append([]string{"serve"}, os.Args[1:]...), os.Stdout, os.Stderr)) }

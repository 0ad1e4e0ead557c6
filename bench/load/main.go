// Command load measures a site under a class. It starts its own server on loopback and a
// long fit. Then each student submits one of a few small analyses, watches its socket
// and reads pages. It exits with 1 if anything fails or is lost, or pages are too slow.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"ergmlab/internal/cli"
)

// pageTarget is what 95% of pages must stay under.
const pageTarget = 200 * time.Millisecond

type settings struct {
	students, analyses int
	arrival, limit     time.Duration
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
	}
	var s settings
	flag.IntVar(&s.students, "students", 200, "clients, each with its own cookie and socket")
	flag.IntVar(&s.analyses, "analyses", 20, "distinct small analyses among them")
	flag.DurationVar(&s.arrival, "arrival", 2*time.Second, "time over which the students arrive")
	flag.DurationVar(&s.limit, "limit", 3*time.Minute, "time after which the benchmark gives up")
	flag.Parse()
	if err := run(s); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func run(s settings) error {
	if s.students < 1 || s.analyses < 1 {
		return errors.New("it takes at least one student and one analysis")
	}
	data, err := os.MkdirTemp("", "ergmlab-load-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(data)
	program, err := os.Executable()
	if err != nil {
		return err
	}
	ctx, stop := context.WithTimeout(context.Background(), s.limit)
	defer stop()
	server := exec.CommandContext(ctx, program, "serve", "--addr", "127.0.0.1:0", "--data", data, "--database-url", "", "--log-level", "warn")
	server.Stderr = os.Stderr
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return err
	}
	defer server.Wait() //nolint:errcheck // stop kills it
	defer stop()
	greeting, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return fmt.Errorf("the server did not start: %w", err)
	}
	return holdClass(ctx, strings.TrimSpace(strings.TrimPrefix(greeting, "ERGM Lab is at")), s)
}

// Command benchverify seeds edits in real apps, and counts how many `porthole verify` judges rightly.
// `make bench-verify` runs it from the repository's root, in a network namespace that has only loopback.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"porthole/e2e/realapps"
)

var (
	appNames  = flag.String("apps", "shop,django,starter,gitea", "the apps to run")
	only      = flag.String("edits", "", "run the edits whose APP/LABEL/NAME matches this regexp")
	giteaRuns = flag.Int("gitea", 50, "runs on unchanged Gitea")
	rounds    = flag.Int("rounds", 3, "timed runs of the shop")
	keep      = flag.String("keep", "", "leave the JSON of each run, and the servers' output, in this folder")
	check     = flag.Bool("check", false, "only check that each app starts, its use works and its edits apply")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: benchverify [flags] PORTHOLE")
	}
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(porthole string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("-edits: %w", err)
	}
	names := strings.Split(*appNames, ",")
	for _, name := range names {
		if !realapps.Known(name) {
			return fmt.Errorf("-apps: there is no app %q", name)
		}
	}
	if porthole, err = filepath.Abs(porthole); err != nil {
		return err
	}
	if *keep != "" {
		if err := os.MkdirAll(*keep, 0o755); err != nil {
			return err
		}
	}

	var all results
	var failures []error
	for _, name := range names {
		if err := measure(ctx, name, porthole, wanted, &all); err != nil {
			log.Printf("%s stopped early", name)
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
		if ctx.Err() != nil {
			break
		}
	}
	if !*check && !all.print() {
		failures = append(failures, errors.New("a goal was missed"))
	}
	return errors.Join(failures...)
}

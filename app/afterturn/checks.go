package afterturn

import (
	"context"
	"fmt"
	"time"

	"porthole/app/project"
	"porthole/app/project/devserver"
	"porthole/internal/process"
)

const checkLimit = 15 * time.Minute

func (r *round) runChecks(ctx context.Context) {
	if !r.testing || ctx.Err() != nil {
		return
	}
	config, err := project.Load(r.options.Dir)
	if err != nil {
		r.blocked = true
		r.fail(Line{Text: "The project's settings cannot be read", Detail: err.Error()}, err.Error())
		return
	}
	if len(config.Checks) == 0 {
		return
	}
	r.blocked = true
	if err := r.options.Allow(ctx, project.Commands(r.options.Dir, config.Checks...)); err != nil {
		r.card.show(Line{State: Warning, Text: "Checks and journeys did not run", Detail: err.Error()})
		return
	}
	began := time.Now()
	for _, check := range config.Checks {
		r.card.show(Line{State: Running, Text: "Running ", Code: check})
		output, err := r.runCheck(ctx, check)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			r.fail(Line{Text: "Check failed: ", Code: check, Detail: err.Error(), Output: output},
				fmt.Sprintf("Check failed: %s (%v)\n%s", check, err, output))
			return
		}
	}
	r.blocked = false
	r.card.show(Line{State: Passed, Text: "Checks passed", Ms: time.Since(began).Milliseconds()})
}

func (r *round) runCheck(ctx context.Context, check string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, checkLimit, fmt.Errorf("still running after %v", checkLimit))
	defer cancel()
	var output devserver.Output
	cmd := process.Shell(r.options.Dir, check)
	// With CI set, test runners run once and do not stay to watch.
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Environ(), "CI=true"), &output, &output
	err := process.Run(ctx, cmd)
	return r.options.Redact(output.Tail(120)), err
}

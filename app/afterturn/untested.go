package afterturn

// UntestedSince is the fingerprint of the project from before the changes that have yet to pass their tests, or "".
func (r *Runner) UntestedSince() string { return r.remember(func(*memory) {}).Files }

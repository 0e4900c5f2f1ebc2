//go:build full

package checkpoints

func init() { seeds = 24 }

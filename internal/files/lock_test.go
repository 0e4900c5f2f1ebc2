package files

import (
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
)

func TestWaitersAreServedInOrder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	synctest.Test(t, func(t *testing.T) {
		const waiters = 8
		served := make(chan int)
		for i := range waiters {
			go func() {
				unlock, err := Lock(t.Context(), path)
				served <- i
				if err != nil {
					t.Error(err)
					return
				}
				unlock()
			}()
			synctest.Wait()
		}
		var order []int
		for range waiters {
			order = append(order, <-served)
		}
		if !slices.IsSorted(order) {
			t.Errorf("served in the order %v", order)
		}
	})
}

package main

import (
	"bufio"
	"fmt"
	"io"
	"sync"
)

// brake lets a test change the cluster between a list and its watch, or between two watches.
type brake struct {
	changed *sync.Cond
	held    bool
}

func newBrake(held bool) *brake {
	return &brake{changed: sync.NewCond(&sync.Mutex{}), held: held}
}

// obey follows commands until they end.
func (b *brake) obey(commands io.Reader) error {
	lines := bufio.NewScanner(commands)
	for lines.Scan() {
		command := lines.Text()
		if command != "hold" && command != "release" {
			return fmt.Errorf("%q is neither hold nor release", command)
		}
		b.changed.L.Lock()
		b.held = command == "hold"
		b.changed.L.Unlock()
		b.changed.Broadcast()
	}
	return lines.Err()
}

func (b *brake) wait() {
	b.changed.L.Lock()
	defer b.changed.L.Unlock()
	for b.held {
		b.changed.Wait()
	}
}

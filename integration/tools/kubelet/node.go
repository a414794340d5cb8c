// What the containers do: a few built-in commands, a log, files in memory, and an echo on every port.

package main

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/utils/exec"
)

// floodLimit is far more than the buffers between here and a client hold.
const floodLimit = 256 << 20

type node struct {
	// files is keyed by Pod and path, and nextLines by Pod.
	files, nextLines sync.Map
	flooded          atomic.Int64
}

func (n *node) ExecInContainer(_ context.Context, pod string, _ types.UID, _ string, command []string, in io.Reader, out, errs io.WriteCloser, tty bool, resize <-chan remotecommand.TerminalSize, _ time.Duration) error {
	last := command[len(command)-1]
	switch {
	case command[0] == "cat":
		count, err := io.Copy(out, in)
		fmt.Fprintf(errs, "read %d bytes\n", count)
		return err
	case command[0] == "exit":
		code, _ := strconv.Atoi(last)
		fmt.Fprintln(out, "leaving")
		return exec.CodeExitError{Err: errors.New("told to"), Code: code}
	case command[0] == "size" && tty:
		size := <-resize
		fmt.Fprintf(out, "%d by %d\r\n", size.Width, size.Height)
	case command[0] == "log":
		n.nextLine(pod) <- last
	case command[0] == "yes":
		return n.flood(out)
	case command[0] == "flooded":
		fmt.Fprintln(out, n.flooded.Load())
	// The rest is what `kubectl cp` runs for one file. No directory exists.
	case command[0] == "test":
		return exec.CodeExitError{Err: errors.New("no such directory"), Code: 1}
	case command[0] == "tar" && command[1] == "cf":
		return n.pack(pod, last, out)
	case command[0] == "tar":
		return n.unpack(pod, last, in)
	default:
		return fmt.Errorf("no such command: %q", command)
	}
	return nil
}

func (n *node) AttachContainer(ctx context.Context, pod string, _ types.UID, _ string, in io.Reader, out, errs io.WriteCloser, tty bool, resize <-chan remotecommand.TerminalSize) error {
	return n.ExecInContainer(ctx, pod, "", "", []string{"cat"}, in, out, errs, tty, resize, 0)
}

func (n *node) PortForward(_ context.Context, _ string, _ types.UID, port int32, stream io.ReadWriteCloser) error {
	count, err := io.Copy(stream, stream)
	fmt.Fprintf(stream, "port %d read %d bytes\n", port, count)
	return err
}

// logs follows with what the command `log` is given, or in a Pod named for it, with a flood.
func (n *node) logs(ctx context.Context, pod string, follow bool, out io.Writer) {
	fmt.Fprintln(out, "started", pod)
	if strings.HasPrefix(pod, "flood") {
		n.flood(out)
	}
	for follow {
		select {
		case line := <-n.nextLine(pod):
			fmt.Fprintln(out, line)
		case <-ctx.Done():
			return
		}
	}
}

func (n *node) nextLine(pod string) chan string {
	lines, _ := n.nextLines.LoadOrStore(pod, make(chan string))
	return lines.(chan string)
}

func (n *node) flood(out io.Writer) error {
	line := append(bytes.Repeat([]byte("y"), 16<<10-1), '\n')
	for range floodLimit / len(line) {
		if _, err := out.Write(line); err != nil {
			return err
		}
		n.flooded.Add(int64(len(line)))
	}
	return nil
}

func (n *node) unpack(pod, directory string, in io.Reader) error {
	archive := tar.NewReader(in)
	header, err := archive.Next()
	if err != nil {
		return err
	}
	content, err := io.ReadAll(archive)
	n.files.Store(path.Join(pod, directory, header.Name), content)
	io.Copy(io.Discard, in)
	return err
}

func (n *node) pack(pod, name string, out io.Writer) error {
	stored, found := n.files.Load(path.Join(pod, name))
	if !found {
		return fmt.Errorf("no such file: %q", name)
	}
	archive, content := tar.NewWriter(out), stored.([]byte)
	archive.WriteHeader(&tar.Header{Name: strings.TrimPrefix(name, "/"), Mode: 0o600, Size: int64(len(content))})
	archive.Write(content)
	return archive.Close()
}

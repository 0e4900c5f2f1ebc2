package checkpoints

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"porthole/internal/process"
)

// ErrNoGit means that there can be no checkpoints.
var ErrNoGit = errors.New("git is not installed")

// rawFiles overrules the project's .gitattributes, so that a file is kept as it is and no filter runs.
const rawFiles = "* -text -filter -ident !eol !working-tree-encoding !diff\n"

// settings make git quick, keep what it writes through a power cut, and let it take any name that the disk does.
var settings = []string{
	"-c", "core.looseCompression=1", "-c", "core.fsync=loose-object,reference,index", "-c", "core.fsyncMethod=batch",
	"-c", "core.protectNTFS=false", "-c", "core.ignoreCase=false", "-c", "core.fileMode=true", "-c", "core.symlinks=true",
}

func (h History) repository() string { return filepath.Join(h.Store, "git") }

func (h History) refs() string { return "refs/threads/" + h.Thread + "/" }

// command returns git on the store, with none of the person's settings.
func (h History) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", slices.Concat(settings, args)...)
	cmd.Dir = h.Store
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GIT_DIR="+h.repository(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	return cmd
}

func run(ctx context.Context, cmd *exec.Cmd, input string) (string, error) {
	var out, complaint bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &complaint
	if err := process.Run(ctx, cmd); errors.Is(err, exec.ErrNotFound) {
		return "", ErrNoGit
	} else if err != nil {
		return "", fmt.Errorf("git: %w: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return out.String(), nil
}

func (h History) git(ctx context.Context, input string, args ...string) (string, error) {
	return run(ctx, h.command(args...), input)
}

// prepare makes the repository, and clears the lock that a killed git has left on its index.
func (s *session) prepare() error {
	_ = os.Remove(filepath.Join(s.repository(), "index.lock"))
	attributes := filepath.Join(s.repository(), "info", "attributes")
	if written, _ := os.ReadFile(attributes); string(written) == rawFiles {
		return nil
	}
	// Nothing is kept in a repository that was never finished.
	if _, err := os.Stat(filepath.Join(s.repository(), "refs", "threads")); err != nil {
		_ = os.RemoveAll(s.repository())
	}
	if _, err := s.git(s.ctx, "", "init", "--quiet", "--bare", "--template=", "--object-format=sha1"); err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(attributes), 0o700), os.WriteFile(attributes, []byte(rawFiles), 0o600))
}

// hold keeps a tree for as long as the thread exists.
func (s *session) hold(name, tree string) error {
	_ = os.Remove(filepath.Join(s.repository(), s.refs(), name+".lock"))
	_, err := s.git(s.ctx, "", "update-ref", s.refs()+name, tree)
	return err
}

// treeOf makes a tree of some files.
func (s *session) treeOf(files map[path]version) (string, error) {
	index := filepath.Join(s.repository(), "index-"+rand.Text())
	defer os.Remove(index)
	var list strings.Builder
	for name, v := range files {
		if v.Blob != "" {
			fmt.Fprintf(&list, "%s %s\t%s\x00", v.gitMode(), v.Blob, name)
		}
	}
	add, write := s.command("update-index", "-z", "--index-info"), s.command("write-tree")
	add.Env, write.Env = append(add.Env, "GIT_INDEX_FILE="+index), append(write.Env, "GIT_INDEX_FILE="+index)
	if _, err := run(s.ctx, add, list.String()); err != nil {
		return "", err
	}
	tree, err := run(s.ctx, write, "")
	return strings.TrimSpace(tree), err
}

// eachBlob reads blobs in order, with one in memory at a time.
func (s *session) eachBlob(ids []string, use func(i int, content []byte)) error {
	if len(ids) == 0 {
		return nil
	}
	from, to := io.Pipe()
	defer from.Close()
	cmd := s.command("cat-file", "--batch=%(objectsize)")
	// The reader sets the pace, so git's end must not cut the copying short.
	cmd.Stdin, cmd.Stdout, cmd.WaitDelay = strings.NewReader(strings.Join(ids, "\n")+"\n"), to, 1<<62
	go func() { to.CloseWithError(process.Run(s.ctx, cmd)) }()
	output := bufio.NewReader(from)
	for i, id := range ids {
		header, err := output.ReadString('\n')
		size, unreadable := strconv.Atoi(strings.TrimSpace(header))
		content := make([]byte, size+1)
		if err == nil && unreadable == nil {
			_, err = io.ReadFull(output, content)
		}
		if err != nil || unreadable != nil || blobID(content[:size]) != id {
			return fmt.Errorf("a checkpoint in %s is damaged: %w", s.Store, errors.Join(err, errors.New("cannot read "+id)))
		}
		use(i, content[:size])
	}
	_, err := io.Copy(io.Discard, output)
	return err
}

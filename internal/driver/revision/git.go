package revision

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// resolve returns the id of a revision's tree.
func resolve(root, rev string) (string, error) {
	if tree, err := git(root, "", "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{tree}"); err == nil {
		return strings.TrimSpace(tree), nil
	}
	if shallow, _ := git(root, "", "rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		return "", fmt.Errorf("this clone is shallow, and lacks the revision %q; fetch it, as with git fetch --unshallow, or fetch-depth: 0 in actions/checkout", rev)
	}
	return "", fmt.Errorf("git knows no revision %q", rev)
}

// read returns the contents of blobs.
func read(root string, blobs []string) (contents [][]byte, err error) {
	if len(blobs) == 0 {
		return nil, nil
	}
	out, err := git(root, strings.Join(blobs, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	r := bufio.NewReader(strings.NewReader(out))
	for _, blob := range blobs {
		var size int
		if _, err := fmt.Fscanln(r, &size); err != nil {
			return nil, fmt.Errorf("the repository lacks the object %s", blob)
		}
		content := make([]byte, size+1) // git ends it with a newline
		if _, err := io.ReadFull(r, content); err != nil {
			return nil, err
		}
		contents = append(contents, content[:size])
	}
	return contents, nil
}

func fields(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

func git(dir, input string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), &stderr
	out, err := cmd.Output()
	switch {
	case err != nil && stderr.Len() > 0:
		return "", errors.New(strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: "))
	case err != nil:
		return "", fmt.Errorf("cannot run git: %w", err)
	}
	return string(out), nil
}

package lint

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// reach is how many tokens on each side of a finding go into its hashes.
const reach = 12

// tokens are the words of a file, less the comments and the punctuation that gofmt adds or drops.
type tokens []word

type word struct {
	offset int
	text   string
}

func scan(source []byte) (words tokens) {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, source, nil, 0)
	for {
		switch pos, tok, literal := s.Scan(); tok {
		case token.EOF:
			return words
		case token.SEMICOLON, token.COMMA, token.LPAREN, token.RPAREN:
		default:
			words = append(words, word{file.Offset(pos), cmp.Or(literal, tok.String())})
		}
	}
}

// around returns hashes of the words before an offset, and of those from it on.
func (t tokens) around(offset int) (before, after string) {
	i, _ := slices.BinarySearchFunc(t, offset, func(w word, offset int) int { return cmp.Compare(w.offset, offset) })
	return t[max(i-reach, 0):i].hash(), t[i:min(i+reach, len(t))].hash()
}

func (t tokens) hash() string {
	var text strings.Builder
	for _, w := range t {
		text.WriteString(w.text + " ")
	}
	return fmt.Sprintf("%.3x", sha256.Sum256([]byte(text.String())))
}

// Payments charges a card, and tries again if that fails. It has the faults
// that such code usually has: run retrylint on it, and then retrylint -diff.
//
// Usage:
//
//	payments URL CENTS...
package main

import (
	"log"
	"os"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: payments URL CENTS...")
	}
	for _, cents := range os.Args[2:] {
		if err := charge(os.Args[1], cents); err != nil {
			log.Fatal(err)
		}
	}
}

// Package envelopes has failures that are told by something other than an error or a status, and the polls that resemble them.
package envelopes

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"
)

var client = &http.Client{Timeout: time.Second}

type reply struct {
	OK            bool
	Code          int
	Error, Status string
	ID            string
	Ready         bool
}

func ask(url string) (r reply, err error) {
	resp, err := client.Get(url)
	if err != nil {
		return r, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return r, errors.New(resp.Status)
	}
	err = json.NewDecoder(resp.Body).Decode(&r)
	return r, err
}

func ByACode(url string) error {
	for { // want `as long as it fails.*\(unboundedloop\)`
		r, err := ask(url)
		if err != nil || r.Code == 0 {
			return err
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
}

func ByAFlag(url string) bool {
	for range 3 { // want `no wait.*\(fixeddelay\)`
		r, err := ask(url)
		if err != nil {
			return false
		}
		if r.OK {
			return true
		}
	}
	return false
}

func ByAText(url string) error {
	for { // want `\(unboundedloop\)`
		r, err := ask(url)
		if err != nil || r.Error != "rate limited" {
			return err
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
}

func ByOneCode(url string) bool {
	for range 3 {
		r, err := ask(url)
		if err != nil || r.Code != 45009 {
			return err == nil
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
	return false
}

func AwaitsAScan(url string) error {
	for {
		r, err := ask(url)
		if err != nil || r.Code != 86101 {
			return err
		}
		time.Sleep(time.Second)
	}
}

func AwaitsApproval(url string) error {
	for {
		r, err := ask(url)
		if err != nil || r.Error == "" {
			return err
		}
		if r.Error != "authorization_pending" {
			return errors.New(r.Error)
		}
		time.Sleep(time.Second)
	}
}

func AwaitsAJob(url string) error {
	for {
		r, err := ask(url)
		if err != nil || r.Status == "success" {
			return err
		}
		if r.Status == "failed" {
			return errors.New("the job has failed")
		}
		time.Sleep(time.Second)
	}
}

// The words of an error say nothing of what the reply meant.
func complete(url string) error {
	r, err := ask(url)
	if err == nil && r.ID == "" {
		return errors.New("still pending: not complete yet")
	}
	return err
}

func WhateverTheErrorSays(url string) {
	for complete(url) != nil { // want `\(unboundedloop\)` `\(retry4xx\)`
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
}

// A Repeater is told by its callback whether to try again.
type Repeater struct {
	Step func() (again bool, err error)
}

func (r *Repeater) Run() (err error) {
	for range 3 {
		var again bool
		if again, err = r.Step(); !again {
			break
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
	return err
}

func Poll(step func() (done bool, err error)) error {
	for {
		if done, err := step(); done || err != nil {
			return err
		}
		time.Sleep(time.Second)
	}
}

var errBusy = errors.New("busy")

func OneErrorSkipsTheCount(try func() error) (err error) {
	for n := 1; n <= 3; n++ { // want `\(unboundedloop\)`
		if err = try(); err == nil {
			break
		}
		if errors.Is(err, errBusy) {
			n--
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
	return err
}

func EmptyIsAFailureToo(list func() ([]string, error)) []string {
	for range 5 {
		if names, err := list(); err == nil && len(names) > 0 {
			return names
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
	return nil
}

func AwaitsTheFirstName(list func() ([]string, error)) ([]string, error) {
	for {
		if names, err := list(); err != nil || len(names) > 0 {
			return names, err
		}
		time.Sleep(time.Second)
	}
}

func ByTheTextOfAnotherBreak(url string) {
	for { // want `no wait.*\(fixeddelay\)` `\(unboundedloop\)`
		if _, err := client.Head(url); err == nil || !strings.Contains(err.Error(), "server sent GOAWAY") {
			return
		}
	}
}

func ByTheCallersTest(url string, again func(*http.Response, error) bool) {
	for range 3 {
		if !again(client.Head(url)) {
			return
		}
		time.Sleep(time.Second) // want `\(fixeddelay\)`
	}
}

func UntilTheCallerIsContent(url string, content func(*http.Response) bool) {
	for range 3 {
		if resp, err := client.Head(url); err == nil && content(resp) {
			return
		}
		time.Sleep(time.Second)
	}
}

func AwaitsResultsThroughErrors(list func() ([]string, error)) []string {
	for {
		if names, _ := list(); names != nil {
			return names
		}
		time.Sleep(time.Second)
	}
}

package main

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/accounts"
)

// choice is the value of a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

// oneOf returns a choice whose default is the first word.
func oneOf(value *string, words ...string) choice {
	*value = words[0]
	return choice{value, words}
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("must be one of %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}

func parseURL(flag, text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("%s must be a URL such as http://127.0.0.1:5000", flag)
	}
	return u, nil
}

// accountID is the value of --account. It cannot be given empty, which would silently mean every account.
type accountID string

func (a *accountID) String() string { return string(*a) }
func (a *accountID) Type() string   { return "ID" }

func (a *accountID) Set(text string) error {
	if *a = accountID(text); !accounts.IsID(text) {
		return fmt.Errorf("%q is not 12 digits", text)
	}
	return nil
}

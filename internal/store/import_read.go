package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/jsonstream"
	"github.com/fakelb/fakelb/internal/base/spool"
)

var errNoExport = fmt.Errorf("it must have the format %q, a version and accounts", exportFormat)

func notAnAccount(id string) error {
	return fmt.Errorf("account %.40q is not 12 digits", id)
}

// upload is an export that has arrived whole. Its records are read afterwards, since its header may follow them.
type upload struct {
	ExportHeader
	// accounts holds the IDs of those that it has. It is nil if the member is absent.
	accounts map[string]bool
	text     spool.Spool
	limits   limits
}

// receive reads an export to its end, and checks its syntax.
func receive(export io.Reader, l limits) (*upload, error) {
	u := &upload{limits: l}
	in := jsonstream.NewScanner(io.TeeReader(&sweepingReader{Reader: jsonstream.AsUTF8(export)}, &u.text), l.record)
	var inHeader error // counts only once it is known that this is an export, and of which version
	_ = in.Members(func(name string) error {
		if name == accountsMember {
			u.accounts = map[string]bool{}
			return in.Members(func(id string) error {
				u.accounts[id] = true
				return readAccount(in, id, func(place, []byte) error { return nil })
			})
		}
		line := in.Line()
		value, err := in.Value()
		if err != nil {
			return err
		}
		if err := u.setMember(name, value); err != nil && inHeader == nil {
			inHeader = fmt.Errorf("line %d: %w", line, err)
		}
		return nil
	})
	switch err := in.End(); {
	case u.Format == exportFormat && u.Version > FormatVersion:
		return nil, newerVersion(u.Version)
	case err != nil:
		return nil, err
	case u.Format != exportFormat || inHeader == nil && (u.Version < 1 || u.accounts == nil):
		return nil, errNoExport
	}
	return u, inHeader
}

func (h *ExportHeader) setMember(name string, value json.RawMessage) error {
	object, err := json.Marshal(map[string]json.RawMessage{name: value})
	return cmp.Or(err, decodeObject(object, h))
}

// checkAccounts refuses an export whose accounts are not those that it says, or that it is asked for.
func (u *upload) checkAccounts(only string) error {
	switch {
	case u.Account != "" && !accounts.IsID(u.Account):
		return notAnAccount(u.Account)
	case u.Account != "" && u.Account != only:
		return fmt.Errorf("it is of account %s, not of %s", u.Account, only)
	case only != "" && slices.Contains(u.DamagedAccounts, only):
		return fmt.Errorf("it lacks account %s, which was damaged", only)
	case only != "" && len(u.accounts) > 0 && !u.accounts[only]:
		return fmt.Errorf("it holds other accounts, but not %s", only)
	case u.Account != "" && len(u.accounts) > 1:
		return fmt.Errorf("it says that it is of account %s alone, but holds others", only)
	}
	for _, id := range u.DamagedAccounts {
		if u.accounts[id] || !accounts.IsID(id) {
			return fmt.Errorf("damaged_accounts has %.40q, where only an account that it lacks can stand", id)
		}
	}
	return nil
}

// recordVisitor is given the text of a record. The start of a region or a table comes as a place with no text.
type recordVisitor func(at place, text []byte) error

// eachAccount reads the export again. It calls visit for the account only, or for each if that is empty, with the
// function that visit must call to read its records.
func (u *upload) eachAccount(only string, visit func(id string, read func(recordVisitor) error) error) error {
	in := jsonstream.NewScanner(&sweepingReader{Reader: u.text.Reader()}, u.limits.record)
	return in.Members(func(name string) error {
		if name != accountsMember {
			_, err := in.Value()
			return err
		}
		return in.Members(func(id string) error {
			read := func(each recordVisitor) error { return readAccount(in, id, each) }
			if only != "" && id != only {
				return read(func(place, []byte) error { return nil })
			}
			return visit(id, read)
		})
	})
}

func readAccount(in *jsonstream.Scanner, id string, visit recordVisitor) error {
	if !accounts.IsID(id) {
		return fmt.Errorf("line %d: %w", in.Line(), notAnAccount(id))
	}
	return in.Members(func(region string) error {
		if err := checkRegionName(region); err != nil {
			return fmt.Errorf("line %d: %w", in.Line(), err)
		}
		if err := visit(place{recordKey{region: region}, in.Line()}, nil); err != nil {
			return err
		}
		return in.Members(func(table string) error {
			if table == "" {
				return fmt.Errorf("line %d: a table has no name", in.Line())
			}
			if err := visit(place{recordKey{region: region, table: table}, in.Line()}, nil); err != nil {
				return err
			}
			return in.Members(func(key string) error {
				text, err := in.Value()
				if err != nil {
					return err
				}
				return visit(place{recordKey{region, table, key}, in.Line() - bytes.Count(text, []byte("\n"))}, text)
			})
		})
	})
}

func checkRegionName(name string) error {
	if name != globalRegion && !regions.IsName(name) {
		return fmt.Errorf("%.40q is not a region", name)
	}
	return nil
}

var errHeaderRead = errors.New("the records start here")

// ReadExportHeader reads an export as a server writes it, up to its records and perhaps a little further. It skips
// what only a newer release knows.
func ReadExportHeader(export io.Reader) (h ExportHeader, err error) {
	in := jsonstream.NewScanner(export, maxRecordBytes)
	err = in.Members(func(name string) error {
		if name == accountsMember {
			return errHeaderRead
		}
		value, err := in.Value()
		_ = h.setMember(name, value)
		return err
	})
	if errors.Is(err, errHeaderRead) && h.Format == exportFormat {
		return h, nil
	}
	if err == nil || errors.Is(err, errHeaderRead) {
		err = badExport(errNoExport)
	}
	return h, err
}

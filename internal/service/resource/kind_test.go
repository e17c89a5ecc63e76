package resource_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/base/list"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// zone is known as "NAME@SERIAL" and keyed by its name. Its records are its children.
type zone struct {
	ID      string
	Servers []string
	Tags    resource.Tags
}

type record struct {
	Zone, Name string
}

var (
	tables store.Schema

	zones = &resource.Kind[zone]{
		Table: store.Regional[zone](&tables, "zones"), ID: func(z *zone) string { return z.ID },
		NotFound: says("no zone %s"), Duplicate: says("taken"), TooNew: says("%s is too new"),
		Key: func(_ *call.Context, id string) string { return strings.Split(id, "@")[0] }, Exact: true,
		Malformed: func(c *call.Context, id string) {
			if !strings.Contains(id, "@") {
				c.Refuse(says("malformed"))
			}
		},
		OnRemove: func(c *call.Context, z *zone) { records.Remove(c, recordsByZone.Find(c.Tx, z.ID)...) },
	}
	records = &resource.Kind[record]{
		Table: store.Global[record](&tables, "records"), ID: func(r *record) string { return r.Zone + "/" + r.Name },
	}
	recordsByZone = store.NewIndex(records.Table, func(r *record) []string { return []string{r.Zone} })
)

func says(message string) *rule.Rule {
	return &rule.Rule{Message: message}
}

// account holds the zones a@1 and b@1, each with the records x, y and z.
type account struct {
	t      *testing.T
	engine *engine.Engine
	lag    time.Duration
}

func newAccount(t *testing.T) *account {
	a := &account{t: t, engine: &engine.Engine{Store: store.InMemory(&tables)}}
	a.want("", func(c *call.Context) error {
		for _, id := range []string{"a@1", "b@1"} {
			zones.Save(c, &zone{ID: id, Servers: []string{"ns1"}, Tags: resource.Tags{"team": "web"}})
			for _, name := range []string{"x", "y", "z"} {
				records.Save(c, &record{id, name})
			}
		}
		return nil
	})
	return a
}

// want makes a call that must be refused with this message, or succeed if it is empty. The handler must return the same.
func (a *account) want(message string, handle func(*call.Context) error) {
	a.t.Helper()
	var returned error
	_, err := a.engine.Update(a.t.Context(), engine.Caller{Account: "111122223333", Region: "us-east-1", Lag: a.lag},
		func(c *call.Context) error { returned = handle(c); return returned })
	refusal, _ := errors.AsType[*awserr.Error](err)
	if !errors.Is(returned, err) || (err == nil) != (message == "") || err != nil && (refusal == nil || refusal.Message != message) {
		a.t.Errorf("the handler returned %v and the client got %v, want %q", returned, err, message)
	}
}

func errOf[T any](_ T, err error) error { return err }

func TestEveryLookUpRefusesInTheKindsWords(t *testing.T) {
	a, tags := newAccount(t), resource.PartOf(zones, func(z *zone) *resource.Tags { return &z.Tags })
	for id, message := range map[string]string{"a@1": "", "c@1": "no zone c@1", "a@2": "no zone a@2", "a": "malformed"} {
		for _, lookUp := range []func(*call.Context) error{
			func(c *call.Context) error { return errOf(zones.Find(c, id)) },
			func(c *call.Context) error { return errOf(zones.FindAll(c, []string{"b@1", id})) },
			func(c *call.Context) error { return errOf(zones.FindReferenced(c, id)) },
			func(c *call.Context) error { return errOf(zones.Edit(c, id)) },
			func(c *call.Context) error { return errOf(tags.Find(c, id)) },
			func(c *call.Context) error { return zones.Update(c, id, func(*zone) {}) },
		} {
			a.want(message, lookUp)
		}
		a.want("", func(c *call.Context) error {
			assert.Equal(t, zones.Has(c, id), message == "")
			return c.Err()
		})
	}
}

func TestCreateRefusesAKeyThatIsTaken(t *testing.T) {
	a := newAccount(t)
	a.want("taken", func(c *call.Context) error { return zones.Create(c, &zone{ID: "a@2"}) })
	a.want("", func(c *call.Context) error { return zones.Create(c, &zone{ID: "c@1"}) })
	a.want("", func(c *call.Context) error { return errOf(zones.FindAll(c, []string{"a@1", "c@1"})) })
}

func TestAReferenceMissesARecordNewerThanTheLag(t *testing.T) {
	a := newAccount(t)
	a.lag = time.Minute
	a.want("", func(c *call.Context) error { return errOf(zones.Find(c, "a@1")) })
	a.want("a@1 is too new", func(c *call.Context) error { return errOf(zones.FindReferenced(c, "a@1")) })
}

func TestAChangeNeverReachesTheRecordThatOthersHold(t *testing.T) {
	scribble := func(z *zone) { z.Servers[0], z.Tags["team"] = "ns2", "db" }
	for name, change := range map[string]func(*call.Context, *zone) error{
		"Update": func(c *call.Context, z *zone) error { return zones.Update(c, z.ID, scribble) },
		"Change": func(c *call.Context, z *zone) error { //nolint:unparam // the table's type
			zones.Change(c, z, scribble)
			return nil
		},
		"Edit": func(c *call.Context, z *zone) error {
			z, err := zones.Edit(c, z.ID)
			scribble(z)
			zones.Save(c, z)
			return err
		},
		"Part": func(c *call.Context, z *zone) error {
			return resource.PartOf(zones, func(z *zone) *zone { return z }).Update(c, z.ID, scribble)
		},
	} {
		t.Run(name, func(t *testing.T) {
			newAccount(t).want("", func(c *call.Context) error {
				held, _ := zones.Lookup(c, "a@1")
				err := change(c, held)
				stored, _ := zones.Lookup(c, "a@1")
				assert.Equal(t, held, &zone{"a@1", []string{"ns1"}, resource.Tags{"team": "web"}})
				assert.Equal(t, stored, &zone{"a@1", []string{"ns2"}, resource.Tags{"team": "db"}})
				return err
			})
		})
	}
}

func TestARefusedCallGoesNoFurther(t *testing.T) {
	newAccount(t).want("first", func(c *call.Context) error {
		c.Refuse(says("first"))
		return zones.Update(c, "a@1", func(*zone) { t.Error("the change was made") })
	})
}

func TestDeleteChecksARecordAndRemovesItsChildren(t *testing.T) {
	a := newAccount(t)
	a.want("in use", func(c *call.Context) error { return zones.Delete(c, "a@1", func(*zone) { c.Refuse(says("in use")) }) })
	a.want("", func(c *call.Context) error { return zones.Delete(c, "a@1", nil) })
	a.want("no zone a@1", func(c *call.Context) error {
		left, _ := records.List(c, resource.PageAt(c, nil, nil), nil)
		assert.Equal(t, list.Map(left, records.ID), []string{"b@1/x", "b@1/y", "b@1/z"})
		return zones.Delete(c, "a@1", nil)
	})
}

func TestListUnderPagesThroughOneParentsChildren(t *testing.T) {
	paging, notY := resource.Paging{Size: 1, LastKey: true}, func(r *record) bool { return r.Name != "y" }
	newAccount(t).want("", func(c *call.Context) error {
		first, marker := records.ListUnder(c, paging.At(c, nil, nil), "a@1/", notY)
		second, end := records.ListUnder(c, paging.At(c, marker, nil), "a@1/", notY)
		assert.Equal(t, list.Map(append(first, second...), records.ID), []string{"a@1/x", "a@1/z"})
		assert.Equal(t, []*string{marker, end}, []*string{new("x"), nil})
		return nil
	})
}

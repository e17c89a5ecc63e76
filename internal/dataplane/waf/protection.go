package waf

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/wafv2"
)

// protector applies a web ACL's data protection. The redacted fields of its logging do not concern samples.
type protector struct {
	webACL  string
	actions map[protectedField]api.DataProtectionAction
}

// protectedField has a name in lower case, or none if it stands for its whole kind.
type protectedField struct {
	kind api.FieldToProtectType
	name string
}

func newProtector(acl *wafv2.WebACLView) protector {
	p := protector{webACL: acl.ARN}
	for _, dp := range slices.Backward(opt.Value(acl.DataProtectionConfig).DataProtections) { // the first one wins
		for _, key := range dp.Field.FieldKeys {
			remember(&p.actions, protectedField{dp.Field.FieldType, strings.ToLower(key)}, dp.Action)
		}
		if len(dp.Field.FieldKeys) == 0 {
			remember(&p.actions, protectedField{kind: dp.Field.FieldType}, dp.Action)
		}
	}
	return p
}

func (p protector) header(h Header) string {
	if value, ok := p.protect(api.FieldToProtectTypeSingleHeader, h.Name, h.Value); ok || !strings.EqualFold(h.Name, "Cookie") {
		return value
	}
	return p.pairs(api.FieldToProtectTypeSingleCookie, h.Value, ";")
}

func (p protector) query(query string) string {
	if value, ok := p.protect(api.FieldToProtectTypeQueryString, "", query); ok {
		return value
	}
	return p.pairs(api.FieldToProtectTypeSingleQueryArgument, query, "&")
}

func (p protector) pairs(kind api.FieldToProtectType, s, separator string) string {
	if p.actions == nil {
		return s
	}
	parts := strings.Split(s, separator)
	for i, part := range parts {
		if name, value, ok := strings.Cut(part, "="); ok {
			value, _ = p.protect(kind, strings.TrimSpace(name), value)
			parts[i] = name + "=" + value
		}
	}
	return strings.Join(parts, separator)
}

// protect returns a value as it may be kept, and whether a protection covers it. One without keys covers its whole kind.
func (p protector) protect(kind api.FieldToProtectType, name, value string) (string, bool) {
	if p.actions == nil {
		return value, false
	}
	action, ok := p.actions[protectedField{kind, strings.ToLower(name)}]
	if !ok {
		action, ok = p.actions[protectedField{kind: kind}]
	}
	switch {
	case !ok:
		return value, false
	case action == api.DataProtectionActionHash:
		sum := sha256.Sum256([]byte(accountOf(p.webACL) + value))
		return base64.StdEncoding.EncodeToString(sum[:]), true
	default:
		return "REDACTED", true
	}
}

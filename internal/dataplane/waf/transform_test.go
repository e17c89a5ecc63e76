package waf_test

import (
	"slices"
	"strings"
	"testing"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
)

var transformCases = []struct{ kind, in, want string }{
	{"NONE", "A%20b", "A%20b"},
	{"LOWERCASE", "AZ@[É\xff", "az@[É\xff"},
	{"UPPERCASE", "az`{é\xff", "AZ`{é\xff"},
	{"URL_DECODE", "a+%41%2541%ff%zz%4%u0041", "a A%41\xff%zz%4%u0041"},
	{"URL_DECODE_UNI", "%41%u0042%uFF1C%u1243%u12", "AB<C%u12"},
	{"JS_DECODE", `\x41\u0042\uff1c\103\n\q\\\400\xZ\`, "AB<C\nq\\ 0xZ\\"},
	{"JS_DECODE", `\é`, "é"},
	{"JS_DECODE_EXT", `\x41`, "A"},
	{"CSS_DECODE", `ja\vascript\3a \000041\ff1c` + "x\\\ny\\", "javascript:A<xy"},
	{"ESCAPE_SEQ_DECODE", `\a\b\f\n\r\t\v\\\?\'\"\x41\0102\103\q\xZ`, "\a\b\f\n\r\t\v\\?'\"ABC\\q\\xZ"},
	{"HTML_ENTITY_DECODE", "&LT;&#65;&#x42;&#67&nbsp;&lpar;&euro;&amp;lt;&#;", "<ABC\xa0(&euro;&lt;&#;"},
	{"BASE64_DECODE", "YWRtaW4=", "admin"},
	{"BASE64_DECODE", "YWRtaW4", "admin"},
	{"BASE64_DECODE", "YWRta.W4=", "adm"},
	{"BASE64_DECODE_EXT", "YW.Rt aW4=", "admin"},
	{"HEX_DECODE", "41fF4", "A\xff4"},
	{"SQL_HEX_DECODE", "select 0x414243, 0xZ", "select ABC, 0xZ"},
	{"UTF8_TO_UNICODE", "aé€\xff", "a%u00e9%u20ac\xff"},
	{"MD5", "abc", "\x90\x01\x50\x98\x3c\xd2\x4f\xb0\xd6\x96\x3f\x7d\x28\xe1\x7f\x72"},
	{"SHA256", "abc", "\xba\x78\x16\xbf\x8f\x01\xcf\xea\x41\x41\x40\xde\x5d\xae\x22\x23" +
		"\xb0\x03\x61\xa3\x96\x17\x7a\x9c\xb4\x10\xff\x61\xf2\x00\x15\xad"},
	{"COMPRESS_WHITE_SPACE", "a \t\n\v\f\r\xa0b c", "a b c"},
	{"REMOVE_WHITESPACE", " a\t\nb ", "ab"},
	{"TRIM", " a b ", "a b"},
	{"TRIM_LEFT", " a ", "a "},
	{"TRIM_RIGHT", " a ", " a"},
	{"CMD_LINE", `C^a"T'  /e\tc;;LS ,  x (y`, "cat/etc ls x(y"},
	{"CMD_LINE_WIN", `D^IR`, "dir"},
	{"CMD_LINE_UNIX", `l\s`, "ls"},
	{"NORMALIZE_PATH", "/a//b/./c/../d/", "/a/b/d/"},
	{"NORMALIZE_PATH", "../a/../../b", "../../b"},
	{"NORMALIZE_PATH", "/a/b/..", "/a/"},
	{"NORMALIZE_PATH", "/a/..", "/"},
	{"NORMALIZE_PATH", "./", ""},
	{"NORMALIZE_PATH_WIN", `\a\\b\..\c`, "/a/c"},
	{"REMOVE_NULLS", "a\x00\x00b", "ab"},
	{"REPLACE_NULLS", "a\x00\x00b", "a  b"},
	{"REPLACE_COMMENTS", "a/*x\n*//**/b*/c/*d", "a  b*/c "},
	{"REMOVE_COMMENTS_CHAR", "a/*b*/c--d#e-f", "abcde-f"},
}

func TestTransformations(t *testing.T) {
	undescribed := []string{"JS_DECODE_EXT", "CMD_LINE_WIN", "CMD_LINE_UNIX", "UTF8_TO_UNICODE", "SHA256"}
	var cases []statementCase
	untested := api.TextTransformationType("").Values()
	for _, c := range transformCases {
		statement := is(body, c.want, steps("TextTransformations", c.kind))
		want := yes
		if slices.Contains(undescribed, c.kind) || c.in == "YWRta.W4=" || c.kind == "URL_DECODE" && strings.Contains(c.in, "+") {
			want = guessed
		}
		cases = append(cases, statementCase{c.kind + " " + c.in, statement, post(c.in), want})
		untested = slices.DeleteFunc(untested, func(kind string) bool { return kind == c.kind })
	}
	equal(t, "transformations without a case", untested, []string{})

	const lowercaseLast = `"TextTransformations":[{"Priority":9,"Type":"LOWERCASE"},{"Priority":2,"Type":"URL_DECODE"}]`
	checkStatements(t, append(cases,
		statementCase{"by priority", is(body, "a", lowercaseLast), post("%41"), yes},
		statementCase{"a miss after an undescribed one",
			is(body, "a", steps("TextTransformations", "CMD_LINE_WIN")), post("b"), unknown},
	))
}

package yamlfile

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/aws/wire"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestWhatIsEvidentlyBase64(t *testing.T) {
	for _, text := range []string{
		"/admin", "admin", "POST", "PUT", "DELETE", "XSS", "GET", "bot", "/", "../", ".js", "bin", "nil", "/wp-login.php", "<script",
		"é", "日本語", "админ",
		"BadBot", "python-requests", "union select", "\r\n", "\x00", "\xac\xed\x00\x05", "${jndi:", "/api/v1/", "403", "10.0.0.1",
	} {
		if encoded := base64.StdEncoding.EncodeToString([]byte(text)); !isEvidentlyBase64(encoded) {
			t.Errorf("%s, which is %q, is taken as it stands", encoded, text)
		}
	}
	for text := range strings.FieldsSeq(`POST HEAD curl test /api /wp-admin Mozilla/ null true cmd= big= session= /api/v1/ /login/x
		bots Java Wget dirb OPTIONS/ /v2/ t13d 1234 SemrushBot/7 AhrefsBot YandexBot Facebook sqlmap12 cd08e31494f9531f560d64c695473da9`) {
		if isEvidentlyBase64(text) {
			t.Errorf("%s is refused", text)
		}
	}
}

func TestTheWaysToWriteABlob(t *testing.T) {
	for text, want := range map[string]string{
		"SearchString: /admin":             "[/admin]",
		"SearchString: {base64: L2FkbWlu}": "[/admin]",
		"SearchString: !!binary L2FkbWlu":  "[/admin]",
		"SearchString: {text: L2FkbWlu}":   "[L2FkbWlu]",
		"Body: L2FkbWlu":                   "[L2FkbWlu]",
		"SearchString: L2FkbWlu": `line 1: SearchString "L2FkbWlu" is evidently base64, as the AWS CLI prints it, and would be searched for as ` +
			`it stands. Write {base64: L2FkbWlu}, or the plain text "/admin". To search for these very characters, write {text: L2FkbWlu}`,
		"SearchString: AA==":               "Write {base64: AA==}. To search for these very characters, write {text: AA==}",
		"SearchString: {base64: /admin}":   "line 1: expected base64, but found `/admin`",
		"SearchString: {base64: }":         `line 1: key "base64" is empty`,
		"SearchString: {Base64: L2FkbWlu}": "line 1: expected plain text, {base64: ...} or {text: ...}",
	} {
		var file struct {
			Input wire.Tree `yaml:"input"`
		}
		var input struct {
			SearchString []byte `json:"SearchString,omitzero"`
			Body         []byte `json:"Body,omitzero"`
		}
		_, err := Decode([]byte("input: {"+text+"}"), &file)
		assert.NoError(t, err)
		_, err = DecodeInput(file.Input, &input, func(text string) (string, error) { return text, nil })
		assert.Contains(t, fmt.Sprintf("[%s%s] %v", input.SearchString, input.Body, err), want)
	}
}

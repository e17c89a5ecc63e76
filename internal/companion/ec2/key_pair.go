package ec2

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"crypto/md5"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const maxKeyName, maxPublicKey, rsaBits = 255, 16 << 10, 2048

var keyPairs = newTable[keyPair]("key pair",
	naming{
		resourceType: "key-pair", noun: "key pair", prefix: "key-", notFoundCode: "InvalidKeyPair.NotFound",
		notFoundMessage: "The key pair '%s' does not exist",
		quotedIn:        "https://github.com/hashicorp/vault-guides/issues/260",
	},
	filters{"key-pair-id": "KeyPairId", "key-name": "KeyName", "fingerprint": "KeyFingerprint"})

var (
	duplicateKeyPair = Rules.Add(rule.Rule{
		ID: "ec2.key-pair.duplicate", Code: "InvalidKeyPair.Duplicate", Evidence: rule.Observed,
		Message: "The keypair '%s' already exists.",
		Source:  "https://github.com/eksctl-io/eksctl/issues/91",
	})
	malformedKey = Rules.AddFixed(rule.Rule{
		ID: "ec2.key-pair.format", Code: "InvalidKey.Format", Evidence: rule.Observed,
		Message: "Key is not in valid OpenSSH public key format",
		Source:  "https://github.com/trailofbits/algo/issues/376",
	})
)

// keyPair holds the public half. A private key goes into the reply that creates it, and nowhere else.
type keyPair struct {
	ID   string      `json:"id"`
	Name string      `json:"name"`
	Type api.KeyType `json:"type"`
	// PublicKey is in OpenSSH's form, without a comment.
	PublicKey   string    `json:"public_key"`
	Fingerprint string    `json:"fingerprint"`
	CreatedAt   time.Time `json:"created_at"`
}

func (k *keyPair) id() string { return k.ID }
func (k *keyPair) keys() keys { return keys{"key-pair-id": {k.ID}, "key-name": {k.Name}} }

// keyNameTombstone is the key under which a deleted key pair's name is remembered.
func keyNameTombstone(name string) string {
	return keyPairs.resourceType + "/" + name
}

// checkKeyName refuses the name of a key pair that was deleted. Any that fakelb has never seen is accepted.
func checkKeyName(c *call.Context, name string) {
	if _, exists := keyPairs.first(c, "key-name", name); !exists && hasTombstone(c, keyNameTombstone(name)) {
		c.Refuse(keyPairs.NotFound, name)
	}
}

func checkNewKeyName(c *call.Context, name string) {
	if name == "" || len(name) > maxKeyName {
		c.Refuse(notAllowed, name, "KeyName", "A key name has 1 to 255 characters.")
	}
	if _, taken := keyPairs.first(c, "key-name", name); taken {
		c.Refuse(duplicateKeyPair, name)
	}
}

// newKeyPair takes the fingerprint as AWS does of an imported key.
func newKeyPair(c *call.Context, name string, public ssh.PublicKey) *keyPair {
	k := &keyPair{
		ID: keyPairs.claimID(c), Name: name, PublicKey: string(bytes.TrimSpace(ssh.MarshalAuthorizedKey(public))), CreatedAt: c.Now,
	}
	switch public.Type() {
	case ssh.KeyAlgoED25519:
		sum := sha256.Sum256(public.Marshal())
		k.Type, k.Fingerprint = api.KeyTypeEd25519, base64.StdEncoding.EncodeToString(sum[:])
	case ssh.KeyAlgoRSA:
		der, _ := x509.MarshalPKIXPublicKey(public.(ssh.CryptoPublicKey).CryptoPublicKey()) // which takes any RSA key
		sum := md5.Sum(der)
		k.Type, k.Fingerprint = api.KeyTypeRsa, withColons(sum[:])
	default:
		c.Refuse(malformedKey)
	}
	return k
}

func withColons(sum []byte) string {
	return strings.ReplaceAll(fmt.Sprintf("% x", sum), " ", ":")
}

func (*Service) ImportKeyPair(c *call.Context, in *api.ImportKeyPairInput) (*api.ImportKeyPairOutput, error) {
	checkNewKeyName(c, in.KeyName)
	if bytes.HasPrefix(in.PublicKeyMaterial, []byte("---- BEGIN SSH2 PUBLIC KEY")) {
		return nil, c.Refuse(resource.NotEmulated, "public keys in the format of RFC 4716")
	}
	public, _, _, _, err := ssh.ParseAuthorizedKey(in.PublicKeyMaterial)
	if err != nil {
		return nil, c.Refuse(malformedKey)
	}
	k := newKeyPair(c, in.KeyName, public)
	keyPairs.create(c, k, in.TagSpecifications)
	return &api.ImportKeyPairOutput{KeyPairId: &k.ID, KeyName: &k.Name, KeyFingerprint: &k.Fingerprint, Tags: describeTags(c, k.ID)}, nil
}

func (*Service) CreateKeyPair(c *call.Context, in *api.CreateKeyPairInput) (*api.CreateKeyPairOutput, error) {
	if in.KeyFormat == api.KeyFormatPpk {
		c.Refuse(resource.NotEmulated, "private keys in PuTTY's format")
	}
	if checkNewKeyName(c, in.KeyName); c.Err() != nil {
		return nil, c.Err()
	}
	private, block, err := generateKey(in.KeyType)
	if err != nil {
		return nil, err
	}
	public, err := ssh.NewPublicKey(private.Public())
	if err != nil {
		return nil, err
	}
	k := newKeyPair(c, in.KeyName, public)
	if k.Type == api.KeyTypeRsa { // of which AWS fingerprints the private half, if it has made it
		der, _ := x509.MarshalPKCS8PrivateKey(private) // which takes any key that rsa makes
		sum := sha1.Sum(der)
		k.Fingerprint = withColons(sum[:])
	}
	keyPairs.create(c, k, in.TagSpecifications)
	return &api.CreateKeyPairOutput{
		KeyPairId: &k.ID, KeyName: &k.Name, KeyFingerprint: &k.Fingerprint, KeyMaterial: new(string(pem.EncodeToMemory(block))),
		Tags: describeTags(c, k.ID),
	}, nil
}

// generateKey returns a private key, also in the form in which AWS hands out one of its type.
func generateKey(keyType api.KeyType) (crypto.Signer, *pem.Block, error) {
	if keyType == api.KeyTypeEd25519 {
		_, key, err := ed25519.GenerateKey(rand.Reader)
		if err != nil {
			return nil, nil, err
		}
		block, err := ssh.MarshalPrivateKey(key, "")
		return key, block, err
	}
	key, err := rsa.GenerateKey(rand.Reader, rsaBits)
	if err != nil {
		return nil, nil, err
	}
	return key, &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}, nil
}

// DeleteKeyPair succeeds for one that does not exist.
func (*Service) DeleteKeyPair(c *call.Context, in *api.DeleteKeyPairInput) (*api.DeleteKeyPairOutput, error) {
	if in.KeyName == nil && in.KeyPairId == nil {
		return nil, c.Refuse(missingParameter, "KeyName")
	}
	k, ok := keyPairs.first(c, "key-name", opt.Value(in.KeyName))
	if in.KeyPairId != nil {
		k, ok = keyPairs.Lookup(c, *in.KeyPairId)
	}
	out := &api.DeleteKeyPairOutput{Return: new(true)}
	if ok {
		keyPairs.Remove(c, k)
		tombstones.Put(c.Tx, keyNameTombstone(k.Name), &struct{}{})
		out.KeyPairId = &k.ID
	}
	return out, nil
}

func (*Service) DescribeKeyPairs(c *call.Context, in *api.DescribeKeyPairsInput) (*api.DescribeKeyPairsOutput, error) {
	q := query{ids: slices.Clone(in.KeyPairIds), filters: in.Filters}
	for _, name := range in.KeyNames {
		k, ok := keyPairs.first(c, "key-name", name)
		if !ok {
			return nil, c.Refuse(keyPairs.NotFound, name)
		}
		q.ids = append(q.ids, k.ID)
	}
	found, _ := describe(c, keyPairs, q, func(k *keyPair, c *call.Context) api.KeyPairInfo {
		d := api.KeyPairInfo{
			KeyPairId: &k.ID, KeyName: &k.Name, KeyType: k.Type, KeyFingerprint: &k.Fingerprint, CreateTime: &k.CreatedAt,
			Tags: describeTags(c, k.ID),
		}
		if opt.Value(in.IncludePublicKey) {
			d.PublicKey = new(k.PublicKey + " " + k.Name + "\n")
		}
		return d
	})
	return &api.DescribeKeyPairsOutput{KeyPairs: found}, nil
}

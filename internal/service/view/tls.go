package view

// TLSPolicy is what a listener's security policy allows.
type TLSPolicy struct {
	// Oldest and Newest are versions, numbered as in crypto/tls.
	Oldest, Newest uint16
	// Ciphers have OpenSSL's names.
	Ciphers     []string
	PostQuantum bool
}

// ClientAuth is a listener's mutual TLS.
type ClientAuth struct {
	// Verifies is false in the mode passthrough, which has only Headers.
	Verifies bool
	Headers  ClientCertificateHeaders

	// Authorities is the trust store's bundle as PEM, or empty if that was taken on trust.
	Authorities string
	Revocations []Revocations
	// A client must match one of the Filters, if there are any.
	Filters                        []IdentityFilter
	IgnoresExpiry, AdvertisesNames bool

	// Revision equals that of another ClientAuth only if all the rest does.
	Revision any
}

// ClientCertificateHeaders are the names of the headers that tell a target of a client's certificate.
type ClientCertificateHeaders struct {
	Chain, Serial, Issuer, Subject, Validity, Leaf string
}

// Revocations is one revocation list. It is empty if it was taken on trust.
type Revocations struct {
	// Issuer is a distinguished name in DER.
	Issuer []byte
	// Serials are in lower-case hexadecimal.
	Serials []string
}

// IdentityFilter admits the clients whose certificate has a value in a field, or one that starts with it if Prefix is set.
type IdentityFilter struct {
	// Field is named as in the API, such as "subject-cn".
	Field, Value string
	Prefix       bool
}

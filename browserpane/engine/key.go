package engine

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"sync"
)

// CertificateKey is the key of each certificate that a session is to trust, since an engine may have to be told of it
// as it starts. It never leaves this process's memory.
var CertificateKey = sync.OnceValue(func() *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		panic(err) // the system's random source cannot fail
	}
	return key
})

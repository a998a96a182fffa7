package fetch

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
)

// ReadAuthorities returns the certificates of a PEM or DER file, in DER and one
// after the other. A key in the file is left behind. For no file it returns nil.
func ReadAuthorities(file string) (certificates []byte, err error) {
	if file == "" {
		return nil, nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("fetch.ca_file: %w", err)
	}
	if _, err := x509.ParseCertificate(data); err == nil {
		return data, nil
	}
	for block, rest := pem.Decode(bytes.TrimPrefix(data, []byte("\uFEFF"))); block != nil; block, rest = pem.Decode(rest) {
		if _, err := x509.ParseCertificate(block.Bytes); err == nil {
			certificates = append(certificates, block.Bytes...)
		}
	}
	if certificates == nil {
		return nil, fmt.Errorf("fetch.ca_file: %s holds no certificate in PEM or DER form", file)
	}
	return certificates, nil
}

// TrustedRoots returns the system's roots with the given authorities, or else
// with those in the file. It returns nil for the system's alone.
func TrustedRoots(file string, authorities []byte) (roots *x509.CertPool, err error) {
	if authorities == nil {
		if authorities, err = ReadAuthorities(file); authorities == nil {
			return nil, err
		}
	}
	certificates, err := x509.ParseCertificates(authorities)
	if err != nil {
		return nil, fmt.Errorf("fetch.ca_file: %w", err)
	}
	if roots, err = x509.SystemCertPool(); err != nil {
		roots = x509.NewCertPool() // a bare container has no roots of its own
	}
	for _, certificate := range certificates {
		roots.AddCert(certificate)
	}
	return roots, nil
}

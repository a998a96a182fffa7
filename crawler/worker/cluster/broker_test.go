package cluster

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/tiercel-crawler/tiercel/crawler/worker/cluster/clustertest"
	"github.com/tiercel-crawler/tiercel/internal/config"
)

const password = "open-sesame"

// must is for steps of a set-up that cannot fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// farAway connects as usual, but has the broker seem to be on another machine.
type farAway struct{ net.Conn }

func (farAway) Dial(network, address string) (net.Conn, error) {
	conn, err := net.Dial(network, address)
	return farAway{conn}, err
}

func (farAway) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 4222} }

func (r *rig) farWorkerWithSecrets() *Worker {
	w := r.worker("w", unchanged)
	w.HasSecrets, w.Broker.dialer = true, farAway{}
	return w
}

func TestSecretsAreNotOfferedToABrokerThatAdmitsAnyone(t *testing.T) {
	r := newRig(t)
	w := r.farWorkerWithSecrets()
	r.env = map[string]string{"NATS_TOKEN": password} // which it does not ask for
	ctx, cancel := context.WithTimeout(t.Context(), clustertest.Patience)
	defer cancel()
	if err := w.Run(ctx); err == nil || !strings.Contains(err.Error(), "asks for no credentials") {
		t.Errorf("got %v", err)
	}

	w.Broker.dialer = nil // on loopback
	r.background(w.Run)
	r.wantVisit(r.coordinate(), page)
}

// wantAdmitted checks that a visit gets through, and that the log keeps the password to itself.
func (r *rig) wantAdmitted() {
	r.t.Helper()
	c := r.coordinate() // first, as a second client can reach an account before the server has given it JetStream
	r.background(r.farWorkerWithSecrets().Run)
	r.wantVisit(c, page)
	if strings.Contains(r.log.String(), password) {
		r.t.Errorf("the log has the password:\n%s", &r.log)
	}
}

// wantTurnedAway checks that a crawl and a worker both fail, rather than wait.
func (r *rig) wantTurnedAway(url, cause string) {
	r.t.Helper()
	_, crawlErr := r.open(url)
	w := r.worker("w", unchanged)
	w.Broker.URL = url
	ctx, cancel := context.WithTimeout(r.t.Context(), clustertest.Patience)
	defer cancel()
	for _, err := range []error{crawlErr, w.Run(ctx)} {
		if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), password) {
			r.t.Errorf("got %v, want %q and no password", err, cause)
		}
	}
}

func withUser(url, user string) string { return strings.Replace(url, "://", "://"+user+"@", 1) }

func TestPasswordsAndTokens(t *testing.T) {
	user := func(o *server.Options) { o.Username, o.Password = "ann", password }
	token := func(o *server.Options) { o.Authorization = password }
	for name, c := range map[string]struct {
		demand func(*server.Options)
		inURL  string
		env    map[string]string
	}{
		"password in the URL":         {user, "ann:" + password, nil},
		"token in the URL":            {token, password, nil},
		"password in the environment": {user, "", map[string]string{"NATS_USER": "ann", "NATS_PASSWORD": password + "\n"}},
		"token in the environment":    {token, "", map[string]string{"NATS_TOKEN": password}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.demand)
			r.wantTurnedAway(r.URL, "NATS_PASSWORD")
			r.wantTurnedAway(withUser(r.URL, "bob:"+password), "Authorization Violation")
			if r.env = c.env; c.inURL != "" {
				r.URL = withUser(r.URL, c.inURL)
			}
			r.wantAdmitted()
		})
	}
}

func TestCredentialsFile(t *testing.T) {
	operator, user := must(nkeys.CreateOperator()), must(nkeys.CreateUser())
	resolver := &server.MemAccResolver{}
	newAccount := func(limits jwt.JetStreamLimits) nkeys.KeyPair {
		account := must(nkeys.CreateAccount())
		claims := jwt.NewAccountClaims(must(account.PublicKey()))
		claims.Limits.JetStreamLimits = limits
		if err := resolver.Store(claims.Subject, must(claims.Encode(operator))); err != nil {
			t.Fatal(err)
		}
		return account
	}
	system, account := newAccount(jwt.JetStreamLimits{}), newAccount(jwt.JetStreamLimits{MemoryStorage: maxStreamBytes, Streams: 1, Consumer: 1})
	r := newRig(t, func(o *server.Options) {
		o.TrustedKeys, o.AccountResolver, o.SystemAccount = []string{must(operator.PublicKey())}, resolver, must(system.PublicKey())
	})
	r.wantTurnedAway(r.URL, "Authorization Violation")
	r.env = map[string]string{"NATS_CREDS": filepath.Join(t.TempDir(), "missing")}
	r.wantTurnedAway(r.URL, "NATS_CREDS")
	token := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
	r.env["NATS_CREDS"] = writeFile(t, must(jwt.FormatUserConfig(token, must(user.Seed()))))
	r.wantAdmitted()
}

func TestMutualTLS(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	certFile := writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
	keyFile := writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}))
	r := newRig(t, func(o *server.Options) {
		o.TLSConfig = must(server.GenTLSConfig(&server.TLSConfigOpts{CertFile: certFile, KeyFile: keyFile, CaFile: certFile, Verify: true}))
		o.TLSConfig.MinVersion = tls.VersionTLS13
	})
	r.URL = strings.Replace(r.URL, "nats:", "tls:", 1)
	r.wantTurnedAway(r.URL, "NATS_CA")
	r.env = map[string]string{"NATS_CA": certFile}
	r.wantTurnedAway(r.URL, "NATS_CERT")
	r.env["NATS_CERT"], r.env["NATS_KEY"] = certFile, keyFile
	r.wantAdmitted()
}

func TestTLSIsNotDowngraded(t *testing.T) {
	r := newRig(t)
	r.wantTurnedAway(strings.Replace(r.URL, "nats:", "tls:", 1), "secure connection not available")
}

func TestBadURLsAreRefusedWithoutTheirPassword(t *testing.T) {
	for _, url := range []string{
		"", "http://broker", "nats://", "nats://broker:port",
		"nats://ann:" + password + "/x@broker", "nats://ann:1," + password + "@broker", "nats://ann:" + password + "%@broker",
	} {
		if address, err := publicAddress(url); err == nil || strings.Contains(err.Error(), password) {
			t.Errorf("%q: got %q, %v", url, address, err)
		}
	}
	if got, err := publicAddress("ann:" + password + "@one:1, tls://ann:" + password + "@two"); got != "nats://one:1,tls://two" {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := Broker{URL: "nats://"}.connect("", nil)
	if _, ok := errors.AsType[*config.Error](err); !ok {
		t.Errorf("got %v, want a mistake in the settings", err)
	}
}

func TestAnUnfitBrokerIsNamed(t *testing.T) {
	for cause, change := range map[string]func(*server.Options){
		"nats-server -js":    func(o *server.Options) { o.JetStream = false },
		"max_payload is 900": func(o *server.Options) { o.MaxPayload = 900 },
		"memory":             func(o *server.Options) { o.JetStreamMaxMemory, o.JetStreamMaxStore = 1<<20, 1<<20 },
	} {
		t.Run(cause, func(t *testing.T) {
			r := newRig(t, change)
			if _, err := r.open(r.URL); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAWorkerWaitsForItsBroker(t *testing.T) {
	r := newRig(t)
	r.Stop()
	if _, err := r.open(r.URL); err == nil {
		t.Fatal("a crawl started without its broker")
	}
	r.background(r.worker("w", unchanged).Run)
	r.awaitLog("will keep trying")
	r.Start()
	r.wantVisit(r.coordinate(), page)
}

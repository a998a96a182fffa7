package config

import (
	"fmt"
	"testing"
)

func TestSecretVariables(t *testing.T) {
	c, err := Parse([]byte(`
fetch:
  proxy: http://${A}:${B}@proxy.test
  sites: [{host: a.test, headers_env: {Cookie: C}, user: me, password_env: D}, {host: b.test, bearer_env: E}]
notify.webhooks: [{url: "${G}", secret_env: F}]`))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(c.SecretVariables()); got != "[A B C D E F G]" {
		t.Errorf("got %s", got)
	}
}

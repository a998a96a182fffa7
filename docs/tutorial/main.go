// Tutorial serves the sites of docs/tutorial.md. It acts as an HTTP proxy, so
// that each site can have a name of its own without any entry in the DNS.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path"
)

func main() {
	address := flag.String("addr", "127.0.0.1:8070", "the `address` to listen on")
	flag.Parse()
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Serving the folder sites through the proxy http://%s; Ctrl-C stops it.\n", listener.Addr())
	log.Fatal(http.Serve(listener, http.HandlerFunc(serveFile)))
}

// serveFile answers a request for http://HOST/PATH with the file sites/HOST/PATH.
func serveFile(w http.ResponseWriter, r *http.Request) {
	http.ServeFileFS(w, r, os.DirFS("sites"), path.Join(r.Host, r.URL.Path))
}

package clustertest

import (
	"context"
	"io"
	"net"
)

// Line is a way to a broker. While the broker is down, it drops the connections that it gets.
type Line struct {
	URL string
	// Cut ends the line for good, so that its client seems to have been killed.
	Cut func()
}

// NewLine returns another way to the broker.
func (b *Broker) NewLine() Line {
	b.tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.tb.Fatal(err)
	}
	life, cut := context.WithCancel(context.Background())
	b.tb.Cleanup(func() {
		cut()
		_ = listener.Close() // only now, lest another test's broker get the port
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go b.relay(life, client)
		}
	}()
	return Line{"nats://" + listener.Addr().String(), cut}
}

func (b *Broker) relay(life context.Context, client net.Conn) {
	defer client.Close()
	s := b.server.Load()
	if s == nil {
		return
	}
	broker, err := new(net.Dialer).DialContext(life, "tcp", s.Addr().String())
	if err != nil {
		return
	}
	defer broker.Close()
	defer context.AfterFunc(life, func() { _ = broker.Close() })()
	go func() {
		_, _ = io.Copy(wire{life, broker}, client)
		_ = broker.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(client, broker)
}

// wire passes nothing on from the moment of the cut.
type wire struct {
	life context.Context
	to   io.Writer
}

func (w wire) Write(p []byte) (int, error) {
	if err := w.life.Err(); err != nil {
		return 0, err
	}
	return w.to.Write(p)
}

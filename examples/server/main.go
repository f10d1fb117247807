// Command server serves the scripted replies over the OpenAI protocol. The first
// line that it prints is its base URL.
package main

import (
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"gatehouse/examples"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:0", "the address to listen on")
	pace := flag.Duration("pace", 0, "the pause between the pieces of a reply, such as 30ms")
	flag.Parse()
	if err := serve(*addr, *pace); err != nil {
		fmt.Fprintln(os.Stderr, "server:", err)
		os.Exit(1)
	}
}

func serve(addr string, pace time.Duration) error {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/v1\n", listener.Addr())
	fmt.Fprintln(os.Stderr, "These replies are scripted for the sample project. No model is behind them.")
	server := http.Server{Handler: examples.Scripted{Pace: pace}, ReadHeaderTimeout: time.Minute}
	return server.Serve(listener)
}

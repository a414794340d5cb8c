// Command kubelet stands in for a node and its Pods, with the kubelet's own streaming code.
//
// The API server refuses to proxy to a loopback address. So this is its egress proxy, on a Unix
// socket, and answers every address itself: nothing is dialled, and no process is run.
package main

import (
	"bufio"
	"crypto/tls"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	protocols "k8s.io/apimachinery/pkg/util/remotecommand"
	"k8s.io/kubelet/pkg/cri/streaming/portforward"
	"k8s.io/kubelet/pkg/cri/streaming/remotecommand"
)

const (
	kubeletPort  = "10250"
	idleLimit    = time.Hour
	creationTime = 30 * time.Second
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: kubelet SOCKET KEY-PAIR.pem")
	}
	pair, err := tls.LoadX509KeyPair(os.Args[2], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	socket, err := net.Listen("unix", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	log.Print("listening")
	log.Fatal(http.Serve(egress{socket, &tls.Config{Certificates: []tls.Certificate{pair}}}, routes()))
}

// egress answers the CONNECT that opens each connection.
type egress struct {
	net.Listener
	tls *tls.Config
}

func (e egress) Accept() (net.Conn, error) {
	for {
		conn, err := e.Listener.Accept()
		if err != nil {
			return nil, err
		}
		// The client sends nothing more before our answer, so the reader takes nothing more.
		request, err := http.ReadRequest(bufio.NewReader(conn))
		if err != nil {
			conn.Close()
			continue
		}
		io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		if request.URL.Port() == kubeletPort {
			return tls.Server(conn, e.tls), nil
		}
		return conn, nil
	}
}

func routes() http.Handler {
	node, mux := &node{}, http.NewServeMux()
	mux.HandleFunc("/containerLogs/{namespace}/{pod}/{container}", func(w http.ResponseWriter, r *http.Request) {
		node.logs(r.Context(), r.PathValue("pod"), r.FormValue("follow") == "true", flushing{w})
	})
	mux.HandleFunc("/{verb}/{namespace}/{pod}/{container}", func(w http.ResponseWriter, r *http.Request) {
		options, err := remotecommand.NewOptions(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else if pod := r.PathValue("pod"); r.PathValue("verb") == "attach" {
			remotecommand.ServeAttach(w, r, node, pod, "", "", options, idleLimit, creationTime, protocols.SupportedStreamingProtocols)
		} else {
			remotecommand.ServeExec(w, r, node, pod, "", "", r.URL.Query()["command"], options, idleLimit, creationTime, protocols.SupportedStreamingProtocols)
		}
	})
	mux.HandleFunc("/portForward/{namespace}/{pod}", func(w http.ResponseWriter, r *http.Request) {
		portforward.ServePortForward(w, r, node, r.PathValue("pod"), "", &portforward.V4Options{}, idleLimit, creationTime, portforward.SupportedProtocols)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Not through the mux, which would redirect an odd path.
		if r.Header.Get("X-Mirror") != "" {
			mirror(w, r)
		} else {
			mux.ServeHTTP(w, r)
		}
	})
}

// mirror describes the request, or switches protocols and echoes.
func mirror(w http.ResponseWriter, r *http.Request) {
	if protocol := r.Header.Get("Upgrade"); protocol != "" {
		conn, buffered, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer conn.Close()
		io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: "+protocol+"\r\n\r\n")
		io.Copy(conn, buffered)
		return
	}
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "application/json")
	json.NewEncoder(w).Encode(map[string]any{"method": r.Method, "target": r.RequestURI, "headers": r.Header, "body": string(body)})
}

type flushing struct{ http.ResponseWriter }

func (f flushing) Write(data []byte) (int, error) {
	defer http.NewResponseController(f.ResponseWriter).Flush()
	return f.ResponseWriter.Write(data)
}

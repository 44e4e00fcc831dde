package admin_test

import (
	"fmt"
	"log"
	"net/http"

	"github.com/dunlin-net/dunlin/admin"
	"github.com/dunlin-net/dunlin/server"
)

func ExampleStart() {
	srv, err := server.Listen(server.Config{Game: game, Addr: "localhost:0"})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close() // a game would call Serve

	url, err := admin.Start(srv, admin.Config{Addr: "localhost:0"})
	if err != nil {
		log.Print(err)
		return
	}
	answer, err := http.Get(url + "/metrics")
	if err != nil {
		log.Print(err)
		return
	}
	defer answer.Body.Close()
	fmt.Println(answer.Status)
	// Output: 200 OK
}

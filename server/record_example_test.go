package server_test

import (
	"log"

	"github.com/dunlin-net/dunlin/server"
)

func ExampleRoom_Record() {
	rules := func(room *server.Room) {
		if room.Name() != "final" {
			return
		}
		path, err := room.Record("recordings")
		if err != nil {
			log.Print(err)
			return
		}
		log.Print("watch it with: dunlin replay ", path)
	}
	_ = server.Config{Rules: rules}
}

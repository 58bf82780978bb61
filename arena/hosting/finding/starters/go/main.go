// A bot for arena. It plays every game, at random: make `choose` cleverer.
// Log with the package log, since stdout is only for replies.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand"
	"os"
)

type Message struct {
	Type     string
	Seed     int64
	ID       int
	Decision string
	View     map[string]any
	Legal    []any
}

// request.View is all that you may know. Return an index into request.Legal.
func choose(request Message, random *rand.Rand) int {
	return random.Intn(len(request.Legal))
}

func main() {
	input := json.NewDecoder(os.Stdin)
	random := rand.New(rand.NewSource(0))
	for {
		var message Message
		if err := input.Decode(&message); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		switch message.Type {
		case "hello":
			fmt.Println(`{"type":"ready"}`)
		case "start":
			random.Seed(message.Seed) // So that matches repeat.
		case "act":
			fmt.Printf("{\"id\":%d,\"choice\":%d}\n", message.ID, choose(message, random))
		}
	}
}

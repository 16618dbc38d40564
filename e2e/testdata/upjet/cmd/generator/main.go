// Command generator runs upjet's generator in the working folder.
package main

import (
	"log"
	"os"

	"github.com/crossplane/upjet/v2/pkg/pipeline"

	"example.com/demo/config"
)

func main() {
	root, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	pipeline.Run(config.Provider(false), config.Provider(true), root)
}

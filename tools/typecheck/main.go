// Command typecheck reports type errors in the module as it is built for other systems. It makes no code, and so takes a
// small part of the time that go build or go vet would.
//
//	go run ./tools/typecheck windows/amd64 darwin/arm64
package main

import (
	"errors"
	"log"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: typecheck OS/ARCH...")
	}
	for _, target := range os.Args[1:] {
		if err := check(target); err != nil {
			log.Fatalf("%s: %v", target, err)
		}
	}
}

func check(target string) error {
	system, architecture, _ := strings.Cut(target, "/")
	// With NeedDeps, every package is read from its source, and none is compiled.
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax,
		Env:  append(os.Environ(), "GOOS="+system, "GOARCH="+architecture),
	}, "./...")
	if err == nil && packages.PrintErrors(loaded) > 0 {
		err = errors.New("it would not build")
	}
	return err
}

module github.com/dunlin-net/dunlin/examples/native

go 1.26.0

require (
	github.com/dunlin-net/dunlin v0.0.0
	github.com/hajimehoshi/ebiten/v2 v2.10.6
)

require (
	github.com/coder/websocket v1.8.16 // indirect
	github.com/ebitengine/gomobile v0.0.0-20260820040257-d11f821a26a6 // indirect
	github.com/ebitengine/hideconsole v1.0.0 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	golang.org/x/crypto v0.62.0 // indirect
	golang.org/x/sync v0.22.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/time v0.16.0 // indirect
)

replace github.com/dunlin-net/dunlin => ../..

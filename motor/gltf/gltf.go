// Package gltf reads the geometry of a level from a glTF 2.0 file, as text or as GLB.
// It reads no images, materials or animations, and never uses the network.
package gltf

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/motor"
)

const (
	maxBytes    = 256 << 20              // a file and the buffers that it uses, together
	maxItems    = 1_000_000              // values in the JSON, which take far more memory than text
	maxElements = 6 * motor.MaxTriangles // vertices and indices
	maxDepth    = 256                    // of nodes within nodes
)

// Load reads the file at path, and returns an object for each node that has a mesh or a name,
// in the file's default scene or else its first. Parents come before their children. An object
// has its node's name and place in the world. Its Mesh is as the file draws it before any
// animation: scaled, morphed, skinned, and with all its instances. Give some objects a Path
// or mark them Shared, and pass them to [motor.NewLevel].
//
// Buffers in other files must be in the same folder or below it, even by way of links.
// The files may total 256 MiB, and hold a million JSON values, nodes 256 deep,
// [motor.MaxObjects] objects and [motor.MaxTriangles] triangles.
//
// It reads triangle lists, strips and fans, sparse and quantized accessors, mirrored scales and
// EXT_mesh_gpu_instancing, and skips points and lines. It refuses Draco and meshopt compression,
// unless that is optional and the file has the uncompressed data too. It also refuses CESIUM_RTC,
// KHR_instancing and KHR_mesh_instancing, and any other required extension that bears on geometry.
func Load(path string) ([]motor.Object, error) {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("gltf: %w", err)
	}
	defer func() { _ = root.Close() }()
	return LoadFS(root.FS(), filepath.Base(path))
}

// LoadFS is like [Load], for a file in fsys, such as an embedded one. Links are for fsys to confine.
func LoadFS(fsys fs.FS, name string) ([]motor.Object, error) {
	l := loader{fsys: fsys, name: name, bytesLeft: maxBytes}
	data, err := l.readFile(name)
	var objects []motor.Object
	if err == nil {
		objects, err = l.load(data)
	}
	if err != nil {
		return nil, fmt.Errorf("gltf: %s: %w", name, err)
	}
	return objects, nil
}

// Decode is like [Load], for the contents of a file that needs no other.
func Decode(data []byte) ([]motor.Object, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("gltf: %w", errTooLarge)
	}
	var l loader
	objects, err := l.load(data)
	if err != nil {
		return nil, fmt.Errorf("gltf: %w", err)
	}
	return objects, nil
}

var errTooLarge = fmt.Errorf("the level's files exceed %d MiB; export it without textures", maxBytes>>20)

// A loader reads one level.
type loader struct {
	fsys      fs.FS // nil if there are no other files
	name      string
	bytesLeft int64

	doc     document
	binary  []byte               // the GLB's own buffer
	buffers map[uint32][]byte    // those read so far
	meshes  map[uint32]mesh      // those read so far, for nodes that do not deform them
	worlds  map[uint32]geom.Mat4 // the place in the world of each node of the scene
	order   []uint32             // those nodes, parents first

	objects   []motor.Object
	triangles int   // placed so far
	decoded   int64 // vertices and indices read so far
}

func (l *loader) load(data []byte) ([]motor.Object, error) {
	text, binary, err := split(data)
	if err != nil {
		return nil, err
	}
	if err := l.doc.parse(text); err != nil {
		return nil, err
	}
	l.binary, l.buffers, l.meshes = binary, map[uint32][]byte{}, map[uint32]mesh{}
	if err := l.scene(); err != nil {
		return nil, err
	}
	return l.objects, nil
}

func (l *loader) readFile(name string) ([]byte, error) {
	// Stat comes first, since opening a pipe would block.
	info, err := fs.Stat(l.fsys, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > l.bytesLeft:
		return nil, errTooLarge
	}
	l.bytesLeft -= info.Size()
	f, err := l.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return data, err
}

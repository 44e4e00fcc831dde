package build

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/dunlin-net/dunlin/internal/sdk/gen"
)

// UnityName is the package's name, and so that of its folder in a project's Packages.
const UnityName = "net.dunlin.client"

// A UnityPackage is the files of a game for Unity.
type UnityPackage Files

// Unity builds the game as a package: the C# client, and sdk/unity over it.
func Unity(ctx context.Context, game string) (UnityPackage, error) {
	client, dir, err := csharpClient(ctx, game, ".unity")
	if err != nil {
		return nil, err
	}
	p := UnityPackage{"package.json": nil} // without Go, that of an earlier build must do
	if dir != "" {
		if err := p.addSources(ctx, dir); err != nil {
			return nil, err
		}
	}
	var scripts gen.UnityScripts
	if err := json.Unmarshal(client[csharpTypes], &scripts); err != nil {
		return nil, fmt.Errorf("the game's version of Dunlin wrote no scripts for Unity; require a later one: %w", err)
	}
	client[csharpTypes], p["Runtime/BuiltGame.cs"] = []byte(scripts.Game), []byte(scripts.BuiltGame)
	for name, data := range client {
		p["Client/"+name] = data
	}
	for _, name := range slices.Collect(maps.Keys(p)) {
		for asset := name; asset != "."; asset = path.Dir(asset) {
			p[asset+".meta"] = meta(asset, asset != name)
		}
	}
	return p, nil
}

// addSources adds sdk/unity, from the version of Dunlin that the module around dir requires.
func (p UnityPackage) addSources(ctx context.Context, dir string) error {
	root, err := source(ctx, dir)
	if err != nil {
		return err
	}
	sdk := os.DirFS(filepath.Join(root, "sdk", "unity"))
	err = fs.WalkDir(sdk, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.Contains([]string{".cs", ".asmdef", ".json", ".xml"}, path.Ext(name)) {
			return err
		}
		p[name], err = fs.ReadFile(sdk, name)
		if path.Ext(name) == ".cs" {
			p[name] = append([]byte(csharpMark+"#nullable enable\n"), p[name]...)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("the Dunlin in %s has no package for Unity; require a later version: %w", root, err)
	}
	return nil
}

// anyPlatform has Unity put an assembly in the editor and in every player.
const anyPlatform = `PluginImporter:
  serializedVersion: 2
  isExplicitlyReferenced: 0
  validateReferences: 1
  platformData:
  - first:
      Any:
    second:
      enabled: 1
      settings: {}
`

// meta returns an asset's .meta file. Scenes refer to a script by the GUID there, so that depends on its name alone.
func meta(name string, folder bool) []byte {
	hash := sha256.Sum256([]byte(UnityName + "/" + name))
	text := fmt.Appendf(nil, "fileFormatVersion: 2\nguid: %x\n", hash[:16])
	switch {
	case folder:
		return append(text, "folderAsset: yes\n"...)
	case path.Ext(name) == ".dll":
		return append(text, anyPlatform...)
	}
	return text
}

// Write puts the package in a folder, as [Files.Write] does, and removes the scripts that only an earlier Dunlin had.
func (p UnityPackage) Write(dir string) error {
	if err := Files(p).Write(dir); err != nil || p["package.json"] == nil {
		return err
	}
	return Files(p).remove(dir, Files(p).strays(dir, ".cs", csharpMark, ".meta"))
}

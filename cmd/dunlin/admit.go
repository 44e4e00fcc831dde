package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/dunlin-net/dunlin/internal/online/token"
	"github.com/dunlin-net/dunlin/login"
)

// secretVariable has no flag, since every user of a machine can read a command line.
const secretVariable = "DUNLIN_TOKEN_SECRET"

const secretUsage = "a `FILE` with the secret of HS256 tokens; or put the secret itself in $" + secretVariable

func admissionFlags() []cli.Flag {
	const g flagGroup = "Admission"
	return []cli.Flag{
		g.text("token-secret-file", secretUsage, ""),
		g.text("token-key", "a PEM `FILE` with the public keys of EdDSA, ES256, ES384, ES512 or RS256 tokens", ""),
		g.text("firebase", "admit the users of the Firebase project with this `ID`", ""),
		g.text("supabase", "admit the users of the Supabase project at this `URL`", ""),
		g.text("token-issuer", "admit the users of the OpenID provider at this `URL`", ""),
		g.list("token-audience", "each `ID` by which that provider knows the game"),
		g.text("token-keys-url", "the `URL` of that provider's JWKS", "the one that it announces"),
		g.toggle("admit-anyone", "let other machines join any room with no token"),
	}
}

// given counts the settings that are not empty.
func given(settings ...string) (n int) {
	for _, s := range settings {
		n += min(len(s), 1)
	}
	return n
}

func checkAdmission(c *cli.Command) error {
	keys := given(c.String("token-secret-file"), os.Getenv(secretVariable), c.String("token-key"))
	providers := given(c.String("firebase"), c.String("supabase"), c.String("token-issuer"))
	switch {
	case keys > 1 || keys == 1 && c.Bool("admit-anyone"):
		return errors.New("give only one of --token-secret-file, " + secretVariable + ", --token-key and --admit-anyone")
	case providers > 1 || providers == 1 && c.Bool("admit-anyone"):
		return errors.New("give only one of --firebase, --supabase, --token-issuer and --admit-anyone")
	case c.String("token-issuer") == "" && len(items(c, "token-audience"))+given(c.String("token-keys-url")) > 0:
		return errors.New("--token-audience and --token-keys-url need --token-issuer")
	}
	return nil
}

// loadLogins returns what checks players' tokens, which is nil if no flag asks for that.
func loadLogins(c *cli.Command, game string) (_ *login.Checker, err error) {
	config := login.Config{Audience: []string{game}}
	switch {
	case c.String("firebase") != "":
		config = login.Firebase(c.String("firebase"))
	case c.String("supabase") != "":
		config = login.Supabase(c.String("supabase"))
	case c.String("token-issuer") != "":
		config = login.Config{Issuer: c.String("token-issuer"), Audience: items(c, "token-audience"), KeysURL: c.String("token-keys-url")}
	}
	var source string // of the key, for errors
	switch {
	case c.String("token-key") != "":
		source = c.String("token-key")
		config.PublicKeys, err = os.ReadFile(source)
	case c.String("token-secret-file") != "":
		source = c.String("token-secret-file")
		config.Secret, err = os.ReadFile(source)
	case os.Getenv(secretVariable) != "":
		source, config.Secret = secretVariable, []byte(os.Getenv(secretVariable))
	case config.Issuer == "":
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	logins, err := login.New(config)
	if err != nil {
		names := strings.NewReplacer("login: ", "", "Config.Secret:", source+":", "Config.PublicKeys:", source+":", "Config.Secret", "--token-secret-file",
			"Config.Issuer", "--token-issuer", "Config.Audience", "--token-audience", "Config.KeysURL", "--token-keys-url")
		return nil, errors.New(names.Replace(err.Error()))
	}
	return logins, nil
}

func loadSecret(c *cli.Command) (token.Key, error) {
	if file := c.String("token-secret-file"); file != "" {
		return loadKey(file, token.Secret)
	}
	key, err := token.Secret([]byte(os.Getenv(secretVariable)))
	if err != nil {
		return key, fmt.Errorf("%s: %w", secretVariable, err)
	}
	return key, nil
}

func loadKey[K any](file string, parse func([]byte) (K, error)) (key K, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return key, err
	}
	key, err = parse(data)
	if err != nil {
		return key, fmt.Errorf("%s: %w", file, err)
	}
	return key, nil
}

package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"gopkg.in/ini.v1"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/aws/credential"
	"github.com/fakelb/fakelb/internal/aws/regions"
)

// DefaultProfile is the one that clients use unless they are told of another.
const DefaultProfile = "default"

// Profile is all that the sandbox takes over from one of the user's AWS profiles. Either part may be unknown.
type Profile struct {
	Account, Region string
}

// Profiles are keyed by name.
type Profiles map[string]Profile

// ActiveProfile returns the name of the profile that the user's clients would use.
func ActiveProfile() string {
	return cmp.Or(os.Getenv("AWS_PROFILE"), os.Getenv("AWS_DEFAULT_PROFILE"), DefaultProfile)
}

// UsersProfiles reads the user's config and credentials files. If one cannot be read, it still returns the other's.
func UsersProfiles() (Profiles, error) {
	profiles := Profiles{}
	return profiles, errors.Join(
		profiles.read(awsFile("AWS_CONFIG_FILE", "config"), func(section string) (string, bool) {
			name, isProfile := strings.CutPrefix(section, "profile ")
			return strings.Trim(name, `"' `), isProfile || section == DefaultProfile
		}),
		profiles.read(awsFile("AWS_SHARED_CREDENTIALS_FILE", "credentials"), func(section string) (string, bool) {
			return section, section != ini.DefaultSection
		}),
	)
}

func awsFile(variable, name string) string {
	home, _ := os.UserHomeDir() // without one, there is no such file
	path := cmp.Or(os.Getenv(variable), "~/.aws/"+name)
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(home, rest)
	}
	return path
}

func (p Profiles) read(path string, nameOf func(section string) (name string, isProfile bool)) error {
	file, err := ini.LoadSources(ini.LoadOptions{
		Loose: true, InsensitiveKeys: true, SkipUnrecognizableLines: true, AllowNestedValues: true, IgnoreContinuation: true,
	}, path)
	if err != nil {
		return fmt.Errorf("%s cannot be read, so the sandbox lacks its profiles", path) // err may quote a line that holds a secret
	}
	for _, section := range file.Sections() {
		name, isProfile := nameOf(strings.TrimSpace(section.Name()))
		if !isProfile {
			continue
		}
		keys, profile := section.KeysHash(), p[name]
		role, _ := arn.Parse(keys["role_arn"])
		if account := cmp.Or(role.AccountID, keys["sso_account_id"], keys["aws_account_id"]); accounts.IsID(account) {
			profile.Account = account
		}
		if regions.IsName(keys["region"]) {
			profile.Region = keys["region"]
		}
		p[name] = profile
	}
	return nil
}

// files returns a config file and a credentials file that hold the profiles. What one lacks is the client's.
func (p Profiles) files(c Client) (config, credentials []byte) {
	all := Profiles{DefaultProfile: {}}
	maps.Copy(all, p)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		profile, section := all[name], "profile "+name
		switch {
		case name == DefaultProfile:
			section = name
		case strings.Contains(name, " "):
			section = `profile "` + name + `"`
		}
		config = fmt.Appendf(config, "[%s]\nregion = %s\n", section, cmp.Or(profile.Region, c.Region))
		credentials = fmt.Appendf(credentials, "[%s]\naws_access_key_id = %s\naws_secret_access_key = %s\n",
			name, cmp.Or(profile.Account, c.Key), credential.Secret)
		if profile.Account != "" { // with a token, fakelb names the account itself, where an upstream emulator would name its own
			credentials = fmt.Appendf(credentials, "aws_session_token = %s\n", credential.Session{}.Token())
		}
	}
	return config, credentials
}

// spanRegions reports whether some profile has another region than this one.
func (p Profiles) spanRegions(region string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p)), func(each Profile) bool { return cmp.Or(each.Region, region) != region })
}

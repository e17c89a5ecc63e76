#!/usr/bin/env bash
# Installs the real clients that the tests in e2e/ drive, and prints the environment in which they find them.
#
#   eval "$(scripts/clients.sh [PROVIDER_VERSION])"
#
# Everything comes from conda-forge, through micromamba, and goes under $FAKELB_CLIENTS. A second run installs nothing.
set -euo pipefail

provider_version=${1:-6.46.0}
old_provider_version=4.45.0 # one that ignores AWS_ENDPOINT_URL
home=${FAKELB_CLIENTS:-${XDG_CACHE_HOME:-$HOME/.cache}/fakelb/clients}

fail() {
  echo "clients.sh: $*" >&2
  echo false # so that the eval fails too
  exit 1
}

# provide NAME SPEC...: an environment that holds these packages. One that was cut short is made anew.
provide() {
  local prefix=$home/$1
  shift
  if [[ $(cat "$prefix/packages" 2>/dev/null) != "$*" ]]; then
    command -v micromamba >/dev/null || fail "micromamba is not on PATH"
    echo "clients.sh: installing $*" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || fail "cannot install $*"
    echo "$*" >"$prefix/packages"
  fi
}

[[ $provider_version =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "the provider's version must look like 5.89.0"

provide terraform terraform opentofu
provide python python=3.12 boto3 pyyaml moto flask flask-cors
provide awscli awscli # apart, because it brings its own botocore

# mirror VERSION: prints the block of a CLI configuration that finds an installed provider, under the names of
# Terraform's registry and OpenTofu's. It holds a script that starts the provider, and not the provider itself: every
# command hashes what the mirror holds, and 1.3 GB takes seven seconds on a processor without SHA instructions.
mirror() {
  local packaged=$home/aws-$1/plugins/registry.terraform.io mirror=$home/aws-$1/mirror built registry starter
  for built in "$packaged/hashicorp/aws/$1"/*/terraform-provider-aws*; do
    for registry in registry.terraform.io registry.opentofu.org; do
      starter=$mirror/$registry/${built#"$packaged"/}
      [[ -x $starter ]] && continue
      mkdir -p "$(dirname "$starter")"
      printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$built" >"$starter"
      chmod +x "$starter"
    done
  done
  printf '  filesystem_mirror {\n    path = "%s"\n  }\n' "$mirror"
}

configuration=$home/aws-$provider_version.tfrc mirrors=
for version in "$provider_version" "$old_provider_version"; do
  provide "aws-$version" --no-deps "terraform-provider-aws=$version"
  mirrors+=$(mirror "$version")$'\n'
done
printf 'provider_installation {\n%s}\n' "$mirrors" >"$configuration"

printf 'export PATH=%q:"$PATH"\n' "$home/terraform/bin:$home/python/bin:$home/awscli/bin"
printf 'export TF_CLI_CONFIG_FILE=%q PROVIDER_VERSION=%q OLD_PROVIDER_VERSION=%q\n' \
  "$configuration" "$provider_version" "$old_provider_version"

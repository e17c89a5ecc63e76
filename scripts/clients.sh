#!/usr/bin/env bash
# Installs the real clients that the tests in e2e/ drive, and prints the environment in which they find them.
#
#   eval "$(scripts/clients.sh [PROVIDER_VERSION])"
#   eval "$(scripts/clients.sh --only PROVIDER_VERSION [TERRAFORM_VERSION])"
#
# The second form is for replaying a bug: it gives one Terraform and one AWS provider, and no other client.
# Everything comes from conda-forge, through micromamba, and goes under $FAKELB_CLIENTS. A second run installs nothing.
set -euo pipefail

old_provider_version=4.45.0 # one that ignores AWS_ENDPOINT_URL
home=${FAKELB_CLIENTS:-${XDG_CACHE_HOME:-$HOME/.cache}/fakelb/clients}
platform=$(uname -sm | tr 'A-Z ' 'a-z_' | sed 's/x86_64/amd64/; s/aarch64/arm64/') # as Terraform writes it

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

check_versions() {
  local version
  for version; do
    [[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "a version must look like 5.89.0, and \"$version\" does not"
  done
}

# starter REGISTRY VERSION: prints the path of a provider in its mirror.
starter() {
  echo "$home/aws-$2/mirror/$1/hashicorp/aws/$2/$platform/terraform-provider-aws_v$2"
}

# provide_provider VERSION: installs it, with a mirror that has it under the names of Terraform's registry and
# OpenTofu's. The mirror holds a script that starts the provider, and not the provider itself: every command hashes
# what the mirror holds, and 1.3 GB takes seven seconds on a processor without SHA instructions.
provide_provider() {
  local prefix=$home/aws-$1 built registry starter
  provide "aws-$1" --no-deps "terraform-provider-aws=$1"
  built=$(find "$prefix" -path "$prefix/mirror" -prune -o -type f -name 'terraform-provider-aws_*' -print -quit)
  for registry in registry.terraform.io registry.opentofu.org; do
    starter=$(starter "$registry" "$1")
    [[ -x $starter ]] && continue
    mkdir -p "$(dirname "$starter")"
    printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$built" >"$starter"
    chmod +x "$starter"
  done
}

# use_providers FILE VERSION...: writes a CLI configuration that finds these providers and no others.
use_providers() {
  local configuration=$home/$1 version mirrors=
  shift
  for version; do
    provide_provider "$version"
    mirrors+=$(printf '  filesystem_mirror {\n    path = "%s"\n  }' "$home/aws-$version/mirror")$'\n'
  done
  printf 'provider_installation {\n%s}\n' "$mirrors" >"$configuration.$$"
  mv "$configuration.$$" "$configuration" # a Terraform may be reading it
  printf 'export TF_CLI_CONFIG_FILE=%q PROVIDER_VERSION=%q\n' "$configuration" "$1"
}

use_programs() {
  printf 'export PATH=%q:"$PATH"\n' "$1"
}

all_clients() {
  check_versions "$1"
  provide terraform terraform opentofu
  provide python python=3.12 boto3 pyyaml moto flask flask-cors
  provide awscli awscli # apart, because it brings its own botocore
  use_providers "aws-$1.tfrc" "$1" "$old_provider_version"
  use_programs "$home/terraform/bin:$home/python/bin:$home/awscli/bin"
  printf 'export OLD_PROVIDER_VERSION=%q\n' "$old_provider_version"
}

only_terraform() {
  (($# == 1 || $# == 2)) || fail "--only takes the provider's version, and then Terraform's if it is not to be the newest"
  check_versions "$@"
  local name=terraform
  if (($# == 1)); then
    provide "$name" terraform opentofu
  else
    name=terraform-$2-aws-$1
    provide "$name" --no-deps "terraform=$2"
    provide_provider "$1"
    # Before 0.13, Terraform knows no mirrors, and looks beside itself.
    [[ -e $home/$name/bin/terraform-provider-aws_v$1 ]] || cp "$(starter registry.terraform.io "$1")" "$home/$name/bin"
  fi
  use_providers "aws-$1-only.tfrc" "$1"
  use_programs "$home/$name/bin"
}

if [[ ${1-} == --only ]]; then
  only_terraform "${@:2}"
else
  all_clients "${1:-6.46.0}"
fi

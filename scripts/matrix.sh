#!/usr/bin/env bash
# Runs the basic scenarios with each supported client, and prints a line for each. It fails if any of them does.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0

# row LABEL PROGRAM PROVIDER_VERSION TESTS
row() {
  local result=ok start=$SECONDS
  (
    eval "$(scripts/clients.sh "$3")" &&
      TERRAFORM=$2 go test -tags e2e -count=1 -parallel 3 -timeout 30m -v -run "$4" ./e2e
  ) >"$log" 2>&1 && grep -q -- '--- PASS' "$log" || {
    result=FAILED status=1
    cat "$log" >&2
  }
  printf '%-28s %-6s %4d s\n' "$1" $result $((SECONDS - start))
}

for version in 4.45.0 5.89.0 6.46.0; do
  row "Terraform, provider $version" terraform $version '^TestScenarios$/^basic-'
done
row "OpenTofu, provider 6.46.0" tofu 6.46.0 '^TestScenarios$/^basic-'
row "AWS CLI" terraform 6.46.0 '^TestAWSCLI'
row "boto3" terraform 6.46.0 '^TestBoto3'
exit $status

#!/bin/sh
set -eu
: "${FAKELB_SANDBOX:?run this under fakelb exec}"
cd "$(dirname "$0")"
rm -rf .fakelb .terraform.lock.hcl # a run with other versions may have left them

set -x
terraform init
terraform apply -auto-approve
terraform apply -auto-approve -var step=2

# Copy this to .github/workflows/, and set the repository variable FAKELB_REPOSITORY to the OWNER/NAME that holds
# fakelb's source. The job needs no AWS credentials.
name: Terraform against fakelb

on: [push, pull_request]

permissions:
  contents: read

jobs:
  apply:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.FAKELB_REPOSITORY }}
          path: .fakelb-source
      - uses: actions/setup-go@v6
        with:
          go-version-file: .fakelb-source/go.mod
          cache-dependency-path: .fakelb-source/go.sum
      - run: go install -C .fakelb-source ./cmd/fakelb
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false

      # Each step has a server of its own. The state passes between them in fakelb.db and .fakelb/.
      - run: fakelb exec -- terraform init
      - run: fakelb exec -- terraform apply -auto-approve
      - name: Fail if a second plan is not empty
        run: fakelb exec -- terraform plan -detailed-exitcode
      - run: fakelb exec -- terraform destroy -auto-approve

# Build fakelb's image and ../compose/terraform.Dockerfile, and push them to your project's registry as fakelb:latest
# and terraform-fakelb:latest. The job needs no AWS credentials.
terraform:
  image:
    name: $CI_REGISTRY_IMAGE/terraform-fakelb:latest
    entrypoint: [""]
  services:
    - name: $CI_REGISTRY_IMAGE/fakelb:latest
      alias: fakelb
      variables:
        FAKELB_MEMORY: "true"
  script:
    - sandboxed() { fakelb exec --endpoint http://fakelb:4566 -- "$@"; }
    - sandboxed terraform init
    - sandboxed terraform apply -auto-approve
    - sandboxed terraform plan -detailed-exitcode # fails if a second plan is not empty
    - sandboxed terraform destroy -auto-approve
